"""Use a fast implementation only after it has matched the plain one on this device."""

import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from typing import TypeVar

import torch

LARGEST_RELATIVE_GAP = 0.2
"""This allows for bfloat16's rounding. A wrong attention mask gives a gap of about 1."""
T = TypeVar("T")


@contextmanager
def first_that_agrees(
    ways: Sequence[AbstractContextManager[T]], plain: T, measure: Callable[[T], torch.Tensor]
) -> Iterator[T]:
    """Enter the first of `ways` that runs here and matches `plain`, or else yield `plain`.

    Kernels differ between GPUs, and torch.compile needs a C compiler that a node may lack.
    """
    expected = measure(plain) if ways else torch.zeros(0)
    with ExitStack() as entered:
        for way in ways:
            try:
                gap = (measure(fast := entered.enter_context(way)) - expected).norm()
                if gap <= LARGEST_RELATIVE_GAP * expected.norm():
                    break
                cause = "it gives other numbers"
            except Exception as error:
                cause = f"{type(error).__name__}: {str(error)[:200]}"
            entered.close()
            warnings.warn(f"A fast GPU path is not used, since {cause}.", stacklevel=1)
        else:
            fast = plain
        yield fast
