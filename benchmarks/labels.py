"""Labels per second after a prompt of 1,600 tokens, against lm-eval."""

from functools import partial

import numpy as np
from pairs import lm_eval, ours
from shapes import build, random_text
from timing import ON_GPU, compare, timed


def main() -> None:
    model, random = build("llama"), np.random.default_rng(0)
    prompt, lead = random_text(1600, random), random_text(3, random)
    labels = [random_text(3, random) for _ in range(2)]
    # The study classifies 1,000 sentences at a time.
    sizes = random.integers(20, 80, 1000 if ON_GPU else 100)
    items = [(prompt + random_text(size, random) + lead, labels) for size in sizes]
    some, batches = (items[:32], [8, 16]) if ON_GPU else (items[:2], [1])
    compare(
        "labels",
        {"rashisa": timed(partial(ours, model), items)},
        {f"lm_eval, batch {n}": timed(lm_eval(model, n), some, warm_up=1) for n in batches},
    )


if __name__ == "__main__":
    main()
