"""The models to time: random weights of the papers' shapes on a GPU, or a small model on a CPU."""

import re
import tempfile
from functools import cache

import numpy as np
import torch
from timing import ON_GPU
from tokenizers import Tokenizer, decoders, models
from transformers import AutoConfig, AutoModelForCausalLM, TokenizersBackend

from rashisa.lm.language_model import LanguageModel
from rashisa.lm.model import load, ready
from rashisa.lm.vocabulary import Vocabulary

SMALL = "HuggingFaceTB/SmolLM2-135M"
SIZES = ["vocab_size", "hidden_size", "intermediate_size", "num_hidden_layers"]
SIZES += ["num_attention_heads", "num_key_value_heads", "max_position_embeddings"]
SHAPES = {
    "llama": [128256, 4096, 14336, 32, 32, 8, 8192],  # Llama-3.1-8B
    "qwen2": [152064, 3584, 18944, 28, 28, 4, 8192],  # Qwen2.5-7B
}
KANJI = [chr(code) for code in range(0x4E00, 0x9FA0)]


@cache
def _one_token_a_kanji() -> Vocabulary:
    backend = Tokenizer(models.BPE({piece: n for n, piece in enumerate(["<s>", *KANJI])}, []))
    backend.decoder = decoders.Fuse()
    special = dict.fromkeys(["bos_token", "eos_token", "pad_token"], "<s>")
    with tempfile.TemporaryDirectory() as folder:
        TokenizersBackend(tokenizer_object=backend, **special).save_pretrained(folder)
        return Vocabulary(folder)


def build(architecture: str) -> LanguageModel:
    """Build the model, with the same weights at every call."""
    if not ON_GPU:
        return load(SMALL)
    sizes = dict(zip(SIZES, SHAPES[architecture], strict=True))
    torch.manual_seed(0)
    with torch.device("cuda"):
        config = AutoConfig.for_model(architecture, bos_token_id=0, eos_token_id=0, **sizes)
        network = AutoModelForCausalLM.from_config(config, dtype=torch.bfloat16)
    model = ready(network.eval(), _one_token_a_kanji())
    assert model.uses_forest
    return model


def peer_tokenizer(model: LanguageModel) -> TokenizersBackend:
    """Load the tokenizer file as published. SmolLM2's tokenizer class drops its rule for digits."""
    tokenizer = model.vocabulary.tokenizer if ON_GPU else TokenizersBackend.from_pretrained(SMALL)
    tokenizer.pad_token = tokenizer.eos_token
    return tokenizer


@cache
def _words() -> np.ndarray:
    if ON_GPU:
        return np.array(KANJI)
    pieces = sorted(TokenizersBackend.from_pretrained(SMALL).get_vocab())
    return np.array([f" {piece[1:]}" for piece in pieces if re.fullmatch("Ġ[a-z]{3,6}", piece)])


def random_text(tokens: int, random: np.random.Generator) -> str:
    return "".join(random.choice(_words(), tokens))
