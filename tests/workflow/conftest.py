import os
import shutil

import pytest
from filelock import FileLock
from project import Project
from tiny import save_tiny

JUDGE = {"model": "judge", "format": "label"}
SMALLEST = {
    "models": {
        "tiny": {"source": "tiny", "memory_gb": 2},
        "judge": {"source": "judge"},
        "reader": {"source": "judge"},
    },
    "scorecard": {"models": []},
    "misuse": {
        "classifier": {"candidates": [JUDGE], "without_labels": JUDGE},
        "models": ["tiny"],
        "tuning": {"models": []},
    },
    "negation": {"detectors": ["rules"], "importance": {"models": []}},
    "reading": {"untuned_models": ["tiny"], "model": "reader", "conditions": ["untuned"]},
    "style": {"models": ["lstm"], "networks": {"lstm": {"epochs": 2}}, "stylometry": {"trees": 5}},
    "survey": {
        "representations": ["categorical"],
        "noise": ["none"],
        "training": {"steps": 4},
        "evaluation": {"test_cells": 2, "validation_cells": 1},
        "predictions": {"questions": []},
    },
}


def new_project(folder, tiny_folder):
    project = Project(folder)
    shutil.copytree(tiny_folder, project / "tiny")
    save_tiny(project / "judge", "llama", max_position_embeddings=8192)
    project.configure(SMALLEST)
    return project


@pytest.fixture
def fresh(tmp_path, tiny_folder):
    """The demo at its smallest, with nothing run."""
    return new_project(tmp_path / "新しい project", tiny_folder)


@pytest.fixture(scope="session")
def finished(tmp_path_factory, tiny_folder):
    """Run once for all of pytest's processes, since it takes minutes."""
    base = tmp_path_factory.getbasetemp()
    folder = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "finished"
    with FileLock(folder.with_suffix(".lock")):
        if not folder.exists():
            new_project(folder, tiny_folder).run()
            folder.with_suffix(".done").touch()
    assert folder.with_suffix(".done").exists(), "it failed in another of pytest's processes"
    return Project(folder)


@pytest.fixture
def project(tmp_path, finished):
    """A copy of a project in which everything has run."""
    return Project(tmp_path / "project", finished)
