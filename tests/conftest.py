import os
from pathlib import Path

import pytest
from hypothesis import settings
from support import ROOT, unavailable

from rashisa.jobs.collector import spare_what_is_loaded

# `make test` runs several processes, whose threads would otherwise spin while they wait for a core.
if "PYTEST_XDIST_WORKER" in os.environ:
    os.environ.setdefault("OMP_NUM_THREADS", "1")
settings.register_profile("quick", derandomize=True, deadline=None, max_examples=60, database=None)
settings.register_profile("long", deadline=None, max_examples=20_000, database=None)
settings.load_profile("quick")


def pytest_collection_modifyitems(items):
    """Long files first, so that no process is left with one at the end.

    The first builds the finished project, and the next two do without it meanwhile.
    """
    first = ["test_slurm", "test_negation_chain", "test_style_networks"]
    items.sort(
        key=lambda item: (
            first.index(item.path.stem) if item.path.stem in first else len(first),
            item.path.parent.name != "workflow",
        )
    )


def pytest_collection_finish():
    spare_what_is_loaded()


@pytest.fixture(scope="session")
def data():
    folder = Path(os.environ.get("RASHISA_TEST_DATA", ROOT.parent / "shared/data")).resolve()
    if not folder.is_dir():
        unavailable(f"no real data in {folder}; set RASHISA_TEST_DATA")
    return folder


@pytest.fixture(scope="session")
def distilgpt2():
    from rashisa.lm.model import load

    return load("distilbert/distilgpt2", "float32")


@pytest.fixture(scope="session")
def tiny_folder(tmp_path_factory):
    """A tiny random Llama with a byte-level vocabulary."""
    from tiny import save_tiny

    return save_tiny(tmp_path_factory.mktemp("tiny"), "llama")
