"""The manual's examples work. Its Snakemake commands are planned, and not run."""

import re
import shlex

import pytest
from support import ROOT, serve

PAGES = [
    *sorted(ROOT.glob("README*.md")),
    ROOT / "CHANGELOG.md",
    ROOT / "config/README.md",
    *sorted(ROOT.glob("docs/*.md")),
]


def blocks(language):
    pattern = re.compile(rf"^```{language}\n(.*?)^```", re.MULTILINE | re.DOTALL)
    return list(dict.fromkeys(text for page in PAGES for text in pattern.findall(page.read_text())))


def commands(program):
    lines = (line for block in blocks("sh") for line in block.replace("\\\n", "").splitlines())
    words = dict.fromkeys(tuple(shlex.split(line, comments=True)) for line in lines)
    return [command[1:] for command in words if command[:1] == (program,)]


@pytest.mark.parametrize("arguments", commands("snakemake"), ids=" ".join)
def test_a_snakemake_command_plans(fresh, arguments):
    (fresh / "mine.yaml").write_text("seed: 1")
    output = fresh.snakemake(
        "--dry-run", *["--quiet", "rules", "--cores", "2"], *arguments, config=None
    )
    assert "Job stats" in output or "digraph" in output


# test_slurm.py runs the site check, which needs a cluster.
@pytest.mark.parametrize(
    "arguments",
    [words for words in commands("rashisa") if words[0] in {"check", "init"}],
    ids=" ".join,
)
def test_a_rashisa_command_runs(fresh, arguments):
    (fresh / "mine.yaml").write_text("seed: 1")
    with serve(lambda *_: (403, {}, b"")) as proxy:  # so that no download's host is asked
        fresh.environment |= {
            "https_proxy": proxy,
            "HTTPS_PROXY": proxy,
            "no_proxy": "",
            "NO_PROXY": "",
        }
        output = fresh.rashisa(*arguments, succeeds=arguments[0] != "check")
    assert {"check": "Could not download", "init": "Wrote"}[arguments[0]] in output


@pytest.mark.parametrize(
    "arguments", [words for words in commands("rashisa") if words[0] == "score"], ids=" ".join
)
def test_a_score_command_plans(fresh, arguments):
    del fresh.environment["HF_HUB_OFFLINE"]  # It reads each model's config.json.
    assert "gather_scorecard" in fresh.rashisa(*arguments, "--dry-run")


@pytest.mark.parametrize("overlay", blocks("yaml"), ids=lambda text: " ".join(text.split()[:2]))
def test_an_example_config_plans(fresh, overlay):
    for folder in ["my-folder", "llm-text", "natural-stories"]:
        (fresh / "resources/data" / folder).mkdir(parents=True)
    (fresh / "mine.yaml").write_text(overlay)
    assert "Job stats" in fresh.snakemake("-n", "--quiet", "rules", config="mine.yaml")


@pytest.mark.parametrize("code", blocks("python"), ids=lambda text: text.split()[1])
def test_a_python_example_runs(code, capsys):
    exec(code, {})
    assert capsys.readouterr().out


def test_every_link_within_the_project_leads_to_a_file_and_a_heading():
    for page in PAGES:
        for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / file if file else page
            assert target.exists(), f"{page.name}: {file}"
            if anchor:
                headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
                anchors = [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]
                assert anchor in anchors, page.name
