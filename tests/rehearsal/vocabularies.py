"""Small vocabularies, in the files and with the special tokens that each family of models ships.

The chat templates are our own. Each lays a chat out as that family's does.
"""

import json
from functools import cache
from io import BytesIO

import sentencepiece
from support import ROOT
from tokenizers import Regex, Tokenizer, decoders, models, normalizers, pre_tokenizers, processors
from tokenizers.trainers import BpeTrainer

from rashisa.text.morphology import analyse

PIECES = 2600
TEXTS = ["misuse/prompt.yaml", "misuse/carriers.tsv", "survey/questions.yaml", "survey/prompt.txt"]
TEXTS += ["survey/attributes.yaml", "negation/prompts.yaml", "samples/passages.txt"]


def chat(start, turn, answer):
    """`turn` is an expression of the message `m`."""
    opening = "{% if add_generation_prompt %}{{ " + answer + " }}{% endif %}"
    return "{{ " + start + " }}{% for m in messages %}{{ " + turn + " }}{% endfor %}" + opening


LLAMA_3 = chat(
    "bos_token",
    r"'<|start_header_id|>' ~ m.role ~ '<|end_header_id|>\n\n' ~ m.content ~ '<|eot_id|>'",
    r"'<|start_header_id|>assistant<|end_header_id|>\n\n'",
)
QWEN = chat(
    "''",
    r"'<|im_start|>' ~ m.role ~ '\n' ~ m.content ~ '<|im_end|>\n'",
    r"'<|im_start|>assistant\n'",
)
# The preamble is printed only for a system message, whatever that says.
LLM_JP = chat(
    "bos_token",
    r"{'system': '前置きです。', 'user': '\n\n### 指示:\n' ~ m.content,"
    r" 'assistant': '\n\n### 応答:\n' ~ m.content ~ eos_token}[m.role]",
    r"'\n\n### 応答:\n'",
)
SARASHINA = chat("''", "'<|' ~ m.role ~ '|>' ~ m.content ~ eos_token", "'<|assistant|>'")
# It prints the date, and its generation prompt stops before the model names a channel.
HARMONY = chat(
    "'<|start|>system<|message|>' ~ strftime_now('%Y-%m-%d') ~ '<|end|>'",
    "'<|start|>' ~ m.role ~ ('<|channel|>final' if m.role == 'assistant' else '') ~ '<|message|>'"
    " ~ m.content ~ ('<|return|>' if loop.last and m.role == 'assistant' else '<|end|>')",
    "'<|start|>assistant'",
)


@cache
def _lines():
    return [line for name in TEXTS for line in (ROOT / "resources" / name).read_text().splitlines()]


def _configure(folder, template=None, **options):
    options |= {"chat_template": template} if template else {}
    (folder / "tokenizer_config.json").write_text(json.dumps(options))


def _byte_level(folder, special, adds_bos=False):
    backend = Tokenizer(models.BPE())
    backend.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    backend.decoder = decoders.ByteLevel()
    alphabet = pre_tokenizers.ByteLevel.alphabet()
    trainer = BpeTrainer(vocab_size=PIECES, initial_alphabet=alphabet, show_progress=False)
    backend.train_from_iterator(_lines(), trainer)
    backend.add_special_tokens(special)
    ids = {token: backend.token_to_id(token) for token in special}
    if adds_bos:
        first = (special[0], ids[special[0]])
        backend.post_processor = processors.TemplateProcessing(f"{first[0]} $A", None, [first])
    backend.save(str(folder / "tokenizer.json"))
    return backend.get_vocab_size(), list(ids.values())


def _sentencepiece(lines, **options):
    model = BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(lines),
        model_writer=model,
        vocab_size=PIECES,
        hard_vocab_limit=False,
        character_coverage=1,
        num_threads=1,
        minloglevel=2,
        **options,
    )
    return model.getvalue(), sentencepiece.SentencePieceProcessor(model_proto=model.getvalue())


# Each of these writes a vocabulary, and gives what config.json says of it.


def llama_3(folder, is_chat):
    special = ["<|begin_of_text|>", "<|end_of_text|>", "<|eot_id|>"]
    headers = ["<|start_header_id|>", "<|end_header_id|>"]
    size, (start, end, turn_end, *_) = _byte_level(folder, special + headers, adds_bos=True)
    tokens = {"bos_token": special[0], "eos_token": special[2 if is_chat else 1]}
    _configure(folder, is_chat and LLAMA_3, tokenizer_class="PreTrainedTokenizerFast", **tokens)
    ends = [end, turn_end] if is_chat else end
    return {"vocab_size": size, "bos_token_id": start, "eos_token_id": ends}


def qwen(folder, is_chat):
    """No BOS, a template even in the base model, and more embeddings than tokens."""
    special = ["<|endoftext|>", "<|im_end|>", "<|im_start|>"]
    size, ids = _byte_level(folder, special)
    tokens = {"bos_token": None, "eos_token": special[is_chat], "pad_token": special[0]}
    _configure(folder, QWEN, tokenizer_class="Qwen2Tokenizer", unk_token=None, **tokens)
    return {"vocab_size": size + 100, "bos_token_id": ids[0], "eos_token_id": ids[is_chat]}


def harmony(folder, _is_chat):
    """Its config.json names no BOS, and its template is a file of its own."""
    special = ["<|startoftext|>", "<|return|>", "<|endoftext|>"]
    size, ids = _byte_level(
        folder, [*special, "<|start|>", "<|end|>", "<|message|>", "<|channel|>"]
    )
    tokens = dict(zip(["bos_token", "eos_token", "pad_token"], special, strict=True))
    _configure(folder, tokenizer_class="PreTrainedTokenizerFast", **tokens)
    (folder / "chat_template.jinja").write_text(HARMONY)
    return {"vocab_size": size + 100, "eos_token_id": ids[1], "pad_token_id": ids[2]}


def llm_jp(folder, is_chat):
    """A Unigram tokenizer.json that falls back to bytes."""
    _, trained = _sentencepiece(_lines(), byte_fallback=True, normalization_rule_name="identity")
    pieces = [(trained.id_to_piece(at), trained.get_score(at)) for at in range(len(trained))]
    backend = Tokenizer(models.Unigram(pieces, unk_id=0, byte_fallback=True))
    backend.normalizer = normalizers.Sequence(
        [normalizers.Replace(Regex(r"(?<!\n)^"), "▁"), normalizers.Replace(" ", "▁")]
    )
    backend.decoder = decoders.Sequence([decoders.ByteFallback(), decoders.Replace("▁", " ")])
    backend.add_special_tokens(["<unk>", "<s>", "</s>"])
    backend.post_processor = processors.TemplateProcessing("<s> $A", None, [("<s>", 1)])
    backend.save(str(folder / "tokenizer.json"))
    tokens = {"bos_token": "<s>", "eos_token": "</s>", "unk_token": "<unk>"}
    _configure(folder, is_chat and LLM_JP, tokenizer_class="PreTrainedTokenizerFast", **tokens)
    return {"vocab_size": len(pieces), "bos_token_id": 1, "eos_token_id": 2}


def sarashina(folder, is_chat):
    """A lone tokenizer.model, of the Unigram kind, under Llama's class."""
    roles = ["<|system|>", "<|assistant|>", "<|user|>"]
    model, trained = _sentencepiece(
        _lines(),
        byte_fallback=True,
        normalization_rule_name="identity",
        add_dummy_prefix=False,
        remove_extra_whitespaces=False,
        user_defined_symbols=roles,
    )
    (folder / "tokenizer.model").write_bytes(model)
    added = {trained.piece_to_id(role): {"content": role, "special": False} for role in roles}
    options = {"bos_token": "<s>", "eos_token": "</s>", "unk_token": "<unk>", "legacy": False}
    options |= {"add_bos_token": False, "add_prefix_space": False, "added_tokens_decoder": added}
    _configure(folder, is_chat and SARASHINA, tokenizer_class="LlamaTokenizer", **options)
    return {"vocab_size": len(trained), "bos_token_id": 1, "eos_token_id": 2}


def rinna(folder, _is_chat):
    """A lone spiece.model with NFKC and no fall-back to bytes, under T5's class."""
    lines = [line.lower() for line in _lines()]
    model, trained = _sentencepiece(lines, control_symbols=["[PAD]", "[CLS]", "[SEP]", "[MASK]"])
    (folder / "spiece.model").write_bytes(model)
    tokens = {"bos_token": "<s>", "eos_token": "</s>", "unk_token": "<unk>", "pad_token": "[PAD]"}
    _configure(folder, tokenizer_class="T5Tokenizer", do_lower_case=True, extra_ids=0, **tokens)
    return {"vocab_size": len(trained), "bos_token_id": 1, "eos_token_id": 2}


def tohoku(folder, _is_chat):
    """MeCab's words, cut into WordPieces."""
    words = {m.surface for line in _lines() for m in analyse(line) if m.surface.strip()}
    characters = sorted({character for word in words for character in word.strip()})
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *sorted(words | set(characters))]
    pieces += [f"##{character}" for character in characters]
    (folder / "vocab.txt").write_text("\n".join(dict.fromkeys(pieces)))
    _configure(
        folder,
        tokenizer_class="BertJapaneseTokenizer",
        model_max_length=512,
        do_lower_case=False,
        word_tokenizer_type="mecab",
        subword_tokenizer_type="wordpiece",
        mecab_kwargs={"mecab_dic": "unidic_lite"},
    )
    return {"vocab_size": len(set(pieces)), "pad_token_id": 0}
