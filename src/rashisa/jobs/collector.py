"""Stop Python's garbage collector from scanning the libraries' objects, which are never freed.

That scanning took a third of the time of a job that only imports torch and transformers.
"""

import atexit
import gc
from collections.abc import Iterator
from contextlib import contextmanager


def spare_what_is_loaded() -> None:
    gc.freeze()
    atexit.unregister(gc.freeze)
    atexit.register(gc.freeze)  # Python collects once more when it ends.


@contextmanager
def importing() -> Iterator[None]:
    gc.disable()
    try:
        yield
    finally:
        spare_what_is_loaded()
        gc.enable()
