import hashlib
import json
import sys

import polars as pl
import pytest
from support import JSON, completion, serve
from tiny import edit_json, save_adapter, save_mxfp4, save_tiny

from rashisa.lm.model import load
from rashisa.misuse.classifier import classifier
from rashisa.misuse.preference import score_sentences
from rashisa.misuse.prompts import Prompt
from rashisa.misuse.settings import Server

RESULTS = "results/demo"
SCORES = f"{RESULTS}/misuse/scores/tuned.parquet"
COMMIT = "c0" * 20
TEMPLATE = "{% for m in messages %}{{ m.role }}: {{ m.content }}\n{% endfor %}"


def hub_of(repositories):
    """Answers as the hub does, for repositories that are folders here."""

    def answer(_method, path, _body):
        parts = path.partition("?")[0].removeprefix("/api/models").split("/")
        name, kind = "/".join(parts[1:3]), parts[3] if parts[3:] else None
        files = {file.name: file.read_bytes() for file in repositories[name].iterdir()}
        tags = {file: hashlib.sha1(content).hexdigest() for file, content in files.items()}
        if kind == "resolve":
            if parts[-1] not in files:
                return 404, {"X-Error-Code": "EntryNotFound", "X-Repo-Commit": COMMIT}, b""
            return 200, {"X-Repo-Commit": COMMIT, "ETag": tags[parts[-1]]}, files[parts[-1]]
        tree = [{"type": "file", "path": f, "size": len(files[f]), "oid": tags[f]} for f in files]
        siblings = [{"rfilename": file, "size": len(files[file])} for file in files]
        info = {"id": name, "sha": COMMIT, "siblings": siblings}
        return 200, JSON, json.dumps(tree if kind == "tree" else info).encode()

    return answer


def test_a_hub_adapter_is_pinned_with_its_base_and_then_needs_no_network(fresh, tmp_path):
    adapter = save_adapter(tmp_path / "adapter", fresh / "tiny")
    expected = load(adapter)
    edit_json(adapter / "adapter_config.json", base_model_name_or_path="lab/base")
    fresh.configure({"models": {"tuned": {"source": "lab/adapter"}}})
    pin = f"{RESULTS}/data/models/tuned.json"
    with serve(hub_of({"lab/adapter": adapter, "lab/base": fresh / "tiny"})) as url:
        fresh.environment |= {"HF_ENDPOINT": url, "HF_HUB_CACHE": str(tmp_path / "cache")}
        fresh.environment["HF_HUB_OFFLINE"] = "0"
        fresh.run(pin)
    pinned = json.loads((fresh / pin).read_text())
    assert pinned["base"] == {"source": "lab/base", "is_folder": False, "revision": COMMIT}
    assert "system_message" not in pinned
    asked = []
    with serve(lambda _, path, __: asked.append(path) or (404, {}, b"")) as url:
        fresh.environment["HF_ENDPOINT"] = url
        fresh.run(SCORES)
    assert asked == []
    scores = pl.read_parquet(fresh / SCORES)
    assert scores["log_odds"].to_list() == pytest.approx(
        score_sentences(expected, scores)["log_odds"].to_list(), abs=1e-3
    )


def test_an_adapter_is_pinned_again_when_the_folder_of_its_base_changes(fresh):
    save_adapter(fresh / "adapter", fresh / "tiny")
    fresh.configure({"models": {"tuned": {"source": "adapter", "system_message": "答えて"}}})
    pin, pins = f"{RESULTS}/data/models/tuned.json", []
    for seed in (0, 1):
        save_tiny(fresh / "tiny", "llama", seed=seed)
        fresh.run(pin)
        pins.append(json.loads((fresh / pin).read_text()))
    assert pins[0]["base"]["revision"] != pins[1]["base"]["revision"]
    assert pins[0]["system_message"] == "答えて"


def test_gpt_oss_in_nf4_is_refused_before_any_job_with_a_gpu(fresh):
    save_mxfp4(fresh / "oss")
    tuning = {"models": ["oss"], "dtype": "nf4"}
    fresh.configure(
        {"models": {"oss": {"source": "oss"}}, "misuse": {"models": ["oss"], "tuning": tuning}}
    )
    output = fresh.run(f"{RESULTS}/misuse/adapters/oss/dpo_in_sample@0", succeeds=False)
    assert "check_tuning failed: The model oss cannot be used: its weights are already" in output
    assert not (fresh / f"{RESULTS}/misuse/logs/tune_on_misuse").exists()


def test_an_endpoint_gets_the_models_system_message(fresh):
    openings = []

    def endpoint(_method, _path, body):
        openings.append(json.loads(body)["messages"][0])
        return completion("Result: CognitiveError")

    judge = {"model": "judge", "format": "def.+label"}
    with serve(endpoint) as url:
        settings = {"candidates": [judge], "without_labels": judge}
        settings["endpoint"] = {"base_url": url, "limits": {"api_key_variable": None}}
        settings["endpoint"]["limits"]["requests_per_minute"] = None
        fresh.configure(
            {"models": {"judge": {"system_message": "答えて"}}, "misuse": {"classifier": settings}}
        )
        fresh.run(f"{RESULTS}/misuse/shards/0/verdicts.parquet")
    assert {tuple(opening.values()) for opening in openings} == {("system", "答えて")}


ECHO = """
import json, sys
from http.server import BaseHTTPRequestHandler, HTTPServer
class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        sent = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        message = dict(content=sent["messages"][0]["content"])
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(dict(choices=[dict(message=message)])).encode())
HTTPServer(("127.0.0.1", {port}), Handler).serve_forever()
"""


@pytest.mark.parametrize("thinks", [False, True])
def test_a_server_gets_the_system_message_but_no_model_that_thinks(tmp_path, thinks):
    opening = "{% if add_generation_prompt %}<think>{% endif %}" * thinks
    folder = save_tiny(tmp_path / "model", "llama", chat_template=TEMPLATE + opening)
    pin = {"source": str(folder), "is_folder": True, "dtype": "auto", "trust_remote_code": False}
    (tmp_path / "pin.json").write_text(json.dumps(pin | {"system_message": "答えて"}))
    server, prompt = Server(command=[sys.executable, "-c", ECHO]), Prompt(["問", "答"], None)
    with classifier(tmp_path / "pin.json", prompt, 2, server, tmp_path / "replies") as classify:
        assert (classify(["雨"])["reply"][0] == "答えて") != thinks
