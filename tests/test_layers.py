"""import-linter checks the other layers. The studies are not named there, or in this file."""

import grimp
import pytest

from rashisa.app.settings import STUDIES

BELOW = {"report", "lm", "text", "stats", "files", "jobs"}


@pytest.fixture(scope="module")
def imports():
    return grimp.build_graph("rashisa", include_external_packages=True, cache_dir=None)


def layer(module):
    return [*module.split("."), None][1] if module.startswith("rashisa.") else None


def test_a_study_imports_only_what_is_below_it_and_only_app_imports_a_study(imports):
    assert set(map(layer, imports.modules)) == {None, "app", "scorecard", *STUDIES, *BELOW}
    for module in imports.modules:
        imported = set(map(layer, imports.find_modules_directly_imported_by(module)))
        if layer(module) != "app":
            assert imported <= {None, layer(module), *BELOW}, module
