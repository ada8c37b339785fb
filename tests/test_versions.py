"""A step's version is a promise about its numbers, on which users' GPU hours rest."""

import ast
import json
import re

import pytest
from support import ROOT
from versions import record

from rashisa.jobs import code, digests

RECORDED = json.loads(record.NUMBERS.read_bytes())


@pytest.fixture(scope="module")
def numbers():
    return record.compute_numbers()


def test_no_steps_numbers_moved_while_its_version_stayed(numbers):
    assert record.moved(numbers, RECORDED, record.versions()) == []


def test_a_number_that_moves_is_noticed_until_the_version_is_raised(numbers):
    scores = [n + 0.02 if isinstance(n, float) else n for n in numbers["score_sentences"]]
    changed, versions = numbers | {"score_sentences": scores}, record.versions()
    assert record.moved(changed, RECORDED, versions) == ["score_sentences"]
    assert record.moved(changed, RECORDED, versions | {"score_sentences": 99}) == []


def test_every_costly_rule_has_a_version_and_numbers_for_it():
    rules = "".join(file.read_text() for file in ROOT.glob("workflow/rules/**/*.smk"))
    kinds = re.findall(r"rule (\w+):.*?shell:\s+(\w+)", rules, re.DOTALL)
    costly, versions = {name for name, kind in kinds if kind == "COSTLY"}, record.versions()
    assert len(costly) >= 15
    assert set(versions) == costly | record.FETCHING
    assert {step: entry["version"] for step, entry in RECORDED.items()} == {
        step: versions[step] for step in costly
    }


def test_the_released_files_are_todays():
    """If this fails, run `make versions`. Otherwise an upgrade would look like a user's edit."""
    assert json.loads((record.WORKFLOW / code.RELEASED).read_bytes()) == record.released_files()


def test_a_digest_is_the_same_on_every_python():
    """Python 3.11 to 3.14 gave this digest. Their ast.unparse and ast.dump differ."""
    source = (
        "class A:\n def f(s, x=()): return f'{x!r:>{s}}{s[\"a\"]:.1f}' 'b', [y for y in x if y]"
    )
    assert digests.of_value(code._structure(ast.parse(source)))[:16] == "42e30f5c603acb10"
