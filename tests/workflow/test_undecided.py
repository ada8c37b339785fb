"""`rashisa check` names the claims that a config cannot decide, and no others."""

import json
import re

import pytest
import yaml
from project import Project
from support import JSON, serve

HEADING = "Claims that this config cannot decide:\n"
COMMIT = "a" * 40
MISUSE = ["models_prefer_correct", "correlation_is_low", "tuning_raises_correlation"]
STYLE = ["models_are_told_apart", "cag_is_hardest", "syntax_over_attention"]
READING = ["tuning_beats_untuned", "multi_task_beats_text_only", "real_beats_random"]
READING += ["warm_head_beats_shuffled", "direct_beats_shuffled"]
ANSWERS = "people to fill in sheets (resources/data/misuse-answers/)"
SHEETS = "people to fill in sheets (resources/data/negation-sheets/)"
KEY = "an API key (OPENAI_API_KEY)"


def hub(_method, path, _body):
    """Meta's models are gated, as on the real hub."""
    if "meta-llama" in path:
        return 401, {"X-Error-Code": "GatedRepo"}, b""
    if path.startswith("/api/"):
        return 200, JSON, json.dumps({"id": "lab/any", "sha": COMMIT, "siblings": []}).encode()
    if not path.endswith("/config.json"):
        return 404, {"X-Error-Code": "EntryNotFound"}, b""
    return 200, {"X-Repo-Commit": COMMIT, "ETag": '"1"'}, b"{}"


@pytest.fixture
def copy(tmp_path):
    project = Project(tmp_path / "project")
    with serve(hub) as url, serve(lambda *_: (403, {}, b"")) as proxy:
        project.environment |= {"HF_ENDPOINT": url, "HF_HUB_OFFLINE": "0", "OPENAI_API_KEY": ""}
        project.environment |= dict.fromkeys(["HF_HOME", "HF_HUB_CACHE"], str(tmp_path / "hub"))
        # The proxy refuses everything, so that no download's host is asked.
        project.environment |= dict.fromkeys(["https_proxy", "HTTPS_PROXY"], proxy)
        project.environment |= dict.fromkeys(["no_proxy", "NO_PROXY"], "127.0.0.1")
        yield project


def lacks(project, config, *targets, **changes):
    """For each claim that `check` lists, the set of things that it lacks."""
    (project / "mine.yaml").write_text(yaml.safe_dump(changes))
    files = ["--configfile", f"config/{config}.yaml", "mine.yaml"]
    output = project.rashisa("check", *targets, *files, succeeds=False)
    assert HEADING in output, output
    section = output.split(HEADING)[1].split("\n\n")[0]
    assert not (project / "results").exists()
    found = re.findall(r"^  \w+: (\w+) lacks (.*)\.$", section, re.MULTILINE)
    return {claim: set(phrases.split("; ")) for claim, phrases in found}


def test_the_papers_config_lacks_people_licences_and_a_key_but_no_seed(copy):
    assert lacks(copy, "config") == {
        **{claim: {ANSWERS} for claim in MISUSE},
        **{claim: {"licensed data (resources/data/npcmj/*)"} for claim in STYLE},
        **{c: {"licensed data (resources/data/bccwj-eyetrack/text.xlsx)"} for c in READING},
        "less_than_general_text": {"licensed data (resources/data/bccwj/*)"},
        "most_cues_matter": {SHEETS, KEY, "licensed data (resources/data/bccwj-neg/cues.jsonl)"},
    }


def test_the_large_open_config_lacks_only_people_and_a_key(copy):
    expected = {claim: {ANSWERS} for claim in MISUSE} | {"most_cues_matter": {SHEETS, KEY}}
    assert lacks(copy, "open-large") == expected


def test_each_claim_lacks_only_the_settings_that_it_uses(copy):
    changes = {
        "misuse": {"tuning": {"methods": ["dpo"]}},
        "style": {"models": ["transformer", "rnng", "cag"], "seeds": [0, 1]},
        "survey": {
            "representations": ["individual", "with_id", "categorical", "moments"],
            "replicated": {
                "representations": ["individual", "with_id", "moments"],
                "noise": ["none"],
                "seeds": [0, 1],
            },
        },
        "reading": {"seeds": [0, 1]},
        "negation": {"datasets": ["jcola", "jsts", "jnli", "jsquad_context", "jcommonsenseqa"]},
    }
    assert lacks(copy, "demo", **changes) == {
        "tuning_raises_correlation": {
            "sft_misuse, sft_correct in misuse.tuning.methods",
            "more seeds (misuse.tuning.seeds)",
        },
        "models_are_told_apart": {"lstm in style.models"},
        "cag_is_hardest": {"lstm in style.models"},
        "written_beats_individual": {"more seeds (survey.replicated or survey.seeds)"},
        "noise_helps_unseen": {"small or medium in survey.noise"},
        "tuning_beats_untuned": {"eye_track in reading.conditions"},
        "real_beats_random": {
            "eye_track, eye_track_random, multi_task_random in reading.conditions"
        },
        "warm_head_beats_shuffled": {"warm_head, warm_head_shuffled in reading.conditions"},
        "direct_beats_shuffled": {"direct, direct_shuffled in reading.conditions"},
        "less_than_general_text": {
            "jsquad_question in negation.datasets",
            "bccwj or keyaki in negation.datasets",
        },
        "auxiliaries_dominate": {"jsquad_question in negation.datasets"},
        "most_cues_matter": {"jsts, jcommonsenseqa in negation.importance.datasets"},
    }


def test_a_gated_model_is_named_where_no_other_can_take_its_place(copy):
    gated = {"access to the gated model meta-llama/Llama-3.1-8B (hf auth login)"}
    misuse = {"models": ["llama-3.1-8b", "distilgpt2"]}
    misuse["tuning"] = {"models": ["llama-3.1-8b"], "seeds": [0, 1]}
    assert lacks(copy, "demo", "misuse", misuse=misuse) == {"tuning_raises_correlation": gated}


def test_one_representation_needs_seeds_for_the_noise_claim(copy):
    found = lacks(copy, "config", "survey", survey={"representations": ["individual"]})
    assert found == {
        "written_beats_individual": {"categorical, moments in survey.representations"},
        "id_does_not_help": {"with_id in survey.representations"},
        "noise_helps_unseen": {"more seeds (survey.seeds, or a second of survey.representations)"},
    }


def test_a_sheet_that_is_written_waits_for_people_alone(copy):
    for dataset in ["jsts", "jcommonsenseqa"]:
        sheet = copy / f"resources/data/negation-sheets/{dataset}-review.xlsx"
        sheet.parent.mkdir(parents=True, exist_ok=True)
        sheet.write_bytes(b"Planning does not read it.")
    # Keyaki stands in for BCCWJ, and the rule detector for BERT, whose labels are licensed.
    jglue = ["jcola", "jsts", "jnli", "jsquad_context", "jsquad_question", "jcommonsenseqa"]
    found = lacks(copy, "config", "negation", negation={"datasets": [*jglue, "bccwj", "keyaki"]})
    assert found == {"most_cues_matter": {SHEETS}}
