"""Labels a second after the classifier's ten-example prompt, beside lm-eval."""

import argparse
from functools import partial
from pathlib import Path

import numpy as np
from pairs import lm_eval_log_odds
from timing import DATA, compare

from rashisa.files.documents import read_yaml
from rashisa.lm.model import load
from rashisa.lm.scoring import score_choices
from rashisa.misuse.corpus import read_corrections
from rashisa.misuse.pairs import MARKED
from rashisa.misuse.prompts import COGNITIVE, KEYSTROKE, PromptFile, build_prompt

PROMPT = Path(__file__).parents[1] / "resources/misuse/prompt.yaml"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-135M")
    parser.add_argument("--peer-items", type=int, default=6, help="lm-eval is timed on these")
    options = parser.parse_args()
    # The examples with their definitions, which is the longest of the three prompts.
    model, prompt = load(options.model), build_prompt(read_yaml(PROMPT, PromptFile), "def.+label")
    corrections, _ = read_corrections([DATA / "jwtd/pairs.jsonl"], [], None, seed=0)
    # lm-eval moves a context's trailing line break to the label, so the context takes its start.
    labels = [f" {COGNITIVE}", f" {KEYSTROKE}"]
    items = [
        (prompt.text(text) + "Result:", labels) for (text,) in corrections.select(MARKED).rows()
    ]
    print(len(model.vocabulary.encode([(prompt.text(""), [""])])[0][0]), "tokens of prompt")
    compare(
        "labels",
        items,
        ours={"rashisa": lambda some: np.diff(score_choices(model, some))[:, 0]},
        peers={f"lm-eval, batch {n}": partial(lm_eval_log_odds, model, n) for n in (1, 4)},
        peer_items=options.peer_items,
    )


if __name__ == "__main__":
    main()
