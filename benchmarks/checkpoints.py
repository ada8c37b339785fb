"""Train a small model on Japanese text, and save checkpoints for `rashisa score FOLDER`.

The text is JSQuAD, JCommonsenseQA and JCoLA's acceptable sentences. The scorecard uses none of
them. JSTS is left out, since it shares its sentences with JNLI.
"""

import argparse
import json
import random
from pathlib import Path

import torch
from tokenizers import Tokenizer, decoders, models, trainers
from transformers import LlamaConfig, LlamaForCausalLM, TokenizersBackend

from rashisa.lm.onednn import fast_products

SAVED_STEPS = [0, 30, 200, 1200]
VOCABULARY, WINDOW, BATCH = 4000, 256, 6
END = "</s>"


def texts(data: Path) -> list[str]:
    def rows(file: str) -> list[dict[str, str]]:
        return [json.loads(line) for line in (data / file).read_text("utf-8").splitlines()]

    squad = json.loads((data / "jglue/jsquad-v1.1/valid-v1.1.json").read_bytes())["data"]
    paragraphs = [paragraph for article in squad for paragraph in article["paragraphs"]]
    found = [paragraph["context"].partition(" [SEP] ")[2] for paragraph in paragraphs]
    found += [asked["question"] for paragraph in paragraphs for asked in paragraph["qas"]]
    found += [row["question"] for row in rows("jglue/jcommonsenseqa-v1.1/train-v1.1.json")]
    return found + [r["sentence"] for r in rows("jcola/in_domain_train-v1.0.json") if r["label"]]


def learn_tokenizer(corpus: list[str]) -> TokenizersBackend:
    """A character that the corpus lacks is written as its bytes."""
    learner = Tokenizer(models.BPE())
    learner.train_from_iterator(corpus, trainers.BpeTrainer(vocab_size=VOCABULARY))
    learned = json.loads(learner.to_str())["model"]
    pieces = [END, *(f"<0x{byte:02X}>" for byte in range(256)), *learned["vocab"]]
    merges = [(first, second) for first, second in learned["merges"]]
    ids = {piece: number for number, piece in enumerate(pieces)}
    backend = Tokenizer(models.BPE(ids, merges, byte_fallback=True))
    backend.decoder = decoders.Sequence([decoders.ByteFallback(), decoders.Fuse()])
    return TokenizersBackend(tokenizer_object=backend, bos_token=END, eos_token=END)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data_dir", type=Path, help="it holds jglue/ and jcola/")
    parser.add_argument("folder", type=Path)
    options = parser.parse_args()
    random.Random(0).shuffle(corpus := texts(options.data_dir))
    tokenizer = learn_tokenizer(corpus)
    stream = torch.tensor([token for ids in tokenizer(corpus)["input_ids"] for token in [0, *ids]])
    torch.manual_seed(0)
    sizes = {"hidden_size": 128, "intermediate_size": 384, "num_hidden_layers": 3}
    sizes |= {"num_attention_heads": 4, "max_position_embeddings": WINDOW}
    ends = {"bos_token_id": 0, "eos_token_id": 0, "tie_word_embeddings": True}
    network = LlamaForCausalLM(LlamaConfig(vocab_size=len(tokenizer), **sizes, **ends))
    print(f"{network.num_parameters():,} parameters, {len(stream):,} tokens")
    optimizer = torch.optim.AdamW(network.parameters(), 0.002)
    for step in range(SAVED_STEPS[-1] + 1):
        starts = torch.randint(len(stream) - WINDOW, (BATCH, 1))
        batch = stream[starts + torch.arange(WINDOW)]
        with fast_products(batch.device):
            loss = network(input_ids=batch, labels=batch).loss
        if step in SAVED_STEPS:
            print(f"Step {step}: {loss.item():.2f} nats a token", flush=True)
            for part in (network, tokenizer):
                part.save_pretrained(options.folder / f"checkpoint-{step}")
        loss.backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1)
        optimizer.step()
        optimizer.zero_grad()


if __name__ == "__main__":
    main()
