from pathlib import Path

from rashisa.style.corpus import learn_vocabulary, read_sentences, with_pieces


def main(
    files: list[Path],
    validation_share: float,
    vocabulary_size: int,
    seed: int,
    sentences: Path,
    vocabulary: Path,
) -> None:
    corpus = read_sentences(files, validation_share, seed)
    pieces = learn_vocabulary(corpus, vocabulary_size)
    pieces.save(str(vocabulary))
    with_pieces(corpus, pieces).write_parquet(sentences)
