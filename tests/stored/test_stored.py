"""What an earlier release stored opens whole. tests/workflow/test_upgrade.py has its records."""

import json
import shutil
from pathlib import Path

import pytest
from stored.uses import USES


def flat(value):
    is_list = isinstance(value, list | tuple)
    return [each for member in value for each in flat(member)] if is_list else [value]


@pytest.mark.parametrize("use", USES, ids=lambda use: use.__name__)
def test_what_the_first_release_wrote_gives_what_it_gave_then(use, tmp_path):
    shutil.unpack_archive(Path(__file__).with_name("0.1.0.zip"), tmp_path)
    expected = flat(json.loads((tmp_path / "expected.json").read_bytes())[use.__name__])
    assert len(expected) > 3
    assert flat(use(tmp_path)) == pytest.approx(expected, abs=1e-3)
