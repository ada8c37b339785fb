"""A very small, untrained model of Qwen2's architecture, for machines without a GPU."""

from pathlib import Path

import polars as pl
from tokenizers import Tokenizer, decoders, models, pre_tokenizers
from transformers import Qwen2Config, Qwen2ForCausalLM, TokenizersBackend, set_seed

from rashisa.survey.prompts import write_answer, write_prompt
from rashisa.survey.settings import BlankModel

END = "<|endoftext|>"
WINDOW = 4096


def survey_pieces(answers: pl.DataFrame, template: str) -> list[str]:
    """The model's tokens are whole lines, so that examples are short.

    Each digit is a token of its own, as in Qwen. An unseen question also has a token, but training
    never uses it.
    """
    questions = answers.unique("question").sort("question").to_dicts()
    options = sorted({option for row in questions for option in row["options"]})
    texts = [write_prompt(template, questions), *(f"{p}\n" for p in answers["profile"].unique())]
    texts += [write_answer(n, "\n".join(options)) for n in range(1, len(questions) + 1)]
    lines = {line for text in texts for line in text.splitlines(keepends=True) if len(line) > 2}
    return sorted(lines | {f"{option}: " for option in options} | {"%\n", "ID: ", "Poisson("})


def _vocabulary(pieces: list[str]) -> Tokenizer:
    alphabet = [END, *sorted(pre_tokenizers.ByteLevel.alphabet())]
    vocabulary = Tokenizer(models.BPE({piece: at for at, piece in enumerate(alphabet)}, []))
    vocabulary.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False, use_regex=False)
    vocabulary.decoder = decoders.ByteLevel()
    vocabulary.add_special_tokens([END])
    vocabulary.add_tokens(pieces)
    return vocabulary


def save_blank_model(sizes: BlankModel, pieces: list[str], seed: int, folder: Path) -> None:
    vocabulary = _vocabulary(pieces)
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
