"""A very small, untrained model of Qwen2's architecture, for machines without a GPU."""

from collections.abc import Iterable
from pathlib import Path

from tokenizers import Regex, Tokenizer, decoders, models, pre_tokenizers, trainers
from transformers import Qwen2Config, Qwen2ForCausalLM, TokenizersBackend, set_seed

from rashisa.survey.settings import BlankModel

END = "<|endoftext|>"
MOST_PIECES = 2000
WINDOW = 4096


def _learn_vocabulary(texts: Iterable[str]) -> Tokenizer:
    """Pieces grow to whole lines, so that examples are short. Digits stay single, as in Qwen."""
    vocabulary = Tokenizer(models.BPE())
    vocabulary.pre_tokenizer = pre_tokenizers.Sequence(
        [
            pre_tokenizers.Split(Regex(r"[0-9](?=[0-9]*%)|[^\n]*?: (?=[0-9]+%)|\n"), "isolated"),
            pre_tokenizers.ByteLevel(add_prefix_space=False, use_regex=False),
        ]
    )
    vocabulary.decoder = decoders.ByteLevel()
    trainer = trainers.BpeTrainer(
        vocab_size=MOST_PIECES,
        special_tokens=[END],
        initial_alphabet=pre_tokenizers.ByteLevel.alphabet(),
        show_progress=False,
    )
    vocabulary.train_from_iterator(texts, trainer)
    return vocabulary


def save_blank_model(sizes: BlankModel, texts: Iterable[str], seed: int, folder: Path) -> None:
    vocabulary = _learn_vocabulary(texts)
    config = Qwen2Config(
        vocab_size=vocabulary.get_vocab_size(),
        hidden_size=sizes.width,
        intermediate_size=3 * sizes.width,
        num_hidden_layers=sizes.layers,
        num_attention_heads=sizes.heads,
        num_key_value_heads=sizes.heads,
        max_position_embeddings=WINDOW,
    )
    set_seed(seed)
    Qwen2ForCausalLM(config).save_pretrained(folder)
    TokenizersBackend(tokenizer_object=vocabulary, eos_token=END).save_pretrained(folder)
