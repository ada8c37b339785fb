from pathlib import Path

from rashisa.jobs.progress import logger
from rashisa.reading.corpus import read_times, read_words


def main(word_table: Path, time_table: Path, words: Path, times: Path) -> None:
    corpus = read_words(word_table)
    corpus.select("article", "word_id", "surface").write_parquet(words)
    rows = read_times(time_table, corpus)
    rows.write_parquet(times)
    logger.info("%d words, %d readers, %d rows", len(corpus), rows["subj"].n_unique(), len(rows))
