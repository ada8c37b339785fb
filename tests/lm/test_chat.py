import json
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path

import psutil
import pytest
from support import JSON, completion, serve

from rashisa.jobs import digests
from rashisa.jobs.errors import InputError
from rashisa.lm.chat import Answer, ChatClient
from rashisa.lm.generation import generate
from rashisa.lm.model import load
from rashisa.lm.replies import ReplyCache
from rashisa.lm.server import serving


def error(status, code=None):
    return status, JSON, json.dumps({"error": {"message": "key sk-secret", "code": code}}).encode()


class Endpoint:
    """Answers each prompt as `script` says, and otherwise echoes it."""

    def __init__(self, script=None):
        self.script, self.asked = script or {}, Counter()

    def __call__(self, _method, _path, body):
        prompt = json.loads(body)["messages"][0]["content"]
        self.asked[prompt] += 1
        return (
            self.script[prompt](self.asked[prompt])
            if prompt in self.script
            else completion(prompt.upper())
        )


def ask(url, folder, prompts, **options):
    client = ChatClient(
        url, "model", ReplyCache(folder), first_wait_seconds=0.01, attempts=3, **options
    )
    return client.ask([[{"role": "user", "content": prompt}] for prompt in prompts], temperature=0)


def test_a_reply_is_never_asked_for_again_and_then_needs_no_key(tmp_path):
    with serve(endpoint := Endpoint()) as url:
        assert ask(url, tmp_path, ["a", "b", "a"]) == [Answer("A"), Answer("B"), Answer("A")]
        with next(tmp_path.iterdir()).open("a") as file:
            file.write('{"format": 1, "requ')  # as a kill leaves it
        assert ask(url, tmp_path, ["b", "c"]) == [Answer("B"), Answer("C")]
    assert endpoint.asked == {"a": 1, "b": 1, "c": 1}
    assert ask(url, tmp_path, ["c"], api_key_variable="UNSET_KEY") == [Answer("C")]
    with pytest.raises(InputError, match="Set UNSET_KEY"):
        ask(url, tmp_path, ["d"], api_key_variable="UNSET_KEY")


def test_failures_are_reported_and_never_cached(tmp_path):
    script = {
        "flaky": lambda attempt: error(429) if attempt < 3 else completion("at last"),
        "down": lambda _: error(500),
        "bad": lambda _: error(400),
        "slow": lambda _: time.sleep(0.7) or completion("late"),
        "empty": lambda _: completion(" "),
        "refused": lambda _: completion(None, refusal="No."),
        "long": lambda _: completion("It was", finish_reason="length"),
        "nonsense": lambda _: (200, JSON, b"<html>"),
        "other": lambda _: (200, JSON, b"{}"),
    }
    with serve(endpoint := Endpoint(script)) as url:
        answers = ask(url, tmp_path, list(script), timeout_seconds=0.5)
    assert answers[0] == Answer("at last")
    assert [answer.failure for answer in answers[1:]] == [
        *["HTTP 500", "HTTP 400", "no answer", "empty", "refused", "cut off"],
        *["not a chat completion"] * 2,
    ]
    assert (endpoint.asked["down"], endpoint.asked["bad"]) == (3, 1)
    assert list(ReplyCache(tmp_path).replies.values()) == ["at last"]


@pytest.mark.parametrize("refusal", [error(401), error(429, "insufficient_quota")])
def test_a_wrong_key_or_an_empty_quota_stops_at_once_and_keeps_what_came(tmp_path, refusal):
    with (
        serve(endpoint := Endpoint({"b": lambda _: refusal})) as url,
        pytest.raises(InputError) as raised,
    ):
        ask(url, tmp_path, list("abcdefgh"), concurrency=1)
    assert endpoint.asked == {"a": 1, "b": 1}
    assert "sk-secret" not in str(raised.value)
    assert list(ReplyCache(tmp_path).replies.values()) == ["A"]


def test_nothing_is_sent_past_the_cap(tmp_path):
    with serve(endpoint := Endpoint()) as url, pytest.raises(InputError, match="needs 3 requests"):
        ask(url, tmp_path, list("abc"), most_requests=2)
    assert not endpoint.asked


def test_requests_keep_to_the_rate(tmp_path):
    with serve(Endpoint()) as url:
        started = time.monotonic()
        ask(url, tmp_path, list("abcde"), requests_per_minute=600)
    assert time.monotonic() - started >= 0.4


def test_a_real_server_gives_the_replies_of_the_process_and_is_stopped(tmp_path):
    name = "HuggingFaceTB/SmolLM2-135M-Instruct"
    chats = [[{"role": "user", "content": "What is the capital of France? Answer in one word."}]]
    command = [str(Path(sys.executable).with_name("transformers")), "serve", "{model}"]
    command += ["--host", "{host}", "--port", "{port}", "--dtype", "float32"]
    before = set(psutil.Process().children())
    with serving(command, 300, model=name) as url:
        client = ChatClient(url, name, ReplyCache(tmp_path))
        (answer,) = client.ask(chats, temperature=0, max_completion_tokens=30)
    assert set(psutil.Process().children()) == before
    assert generate(load(name, "float32"), chats, 30) == [(answer.text, True)]


@pytest.mark.parametrize(
    ("code", "message"),
    [("exit(3)", "status 3"), ("import time; time.sleep(60)", "did not answer")],
)
def test_a_server_that_does_not_start_is_reported_and_stopped(code, message):
    before = set(psutil.Process().children())
    with pytest.raises(InputError, match=message), serving([sys.executable, "-c", code], 2):
        pass
    assert set(psutil.Process().children()) == before


def test_processes_share_a_cache_without_a_lock_and_lose_no_reply(tmp_path):
    write = """
import sys, pathlib
from rashisa.lm.replies import ReplyCache
cache = ReplyCache(pathlib.Path(sys.argv[1]))
for n in range(300):
    cache.add(f"{sys.argv[2]}{n}", "雨" * 5000)
"""
    shards = [subprocess.Popen([sys.executable, "-c", write, tmp_path, name]) for name in "abcd"]
    assert [shard.wait() for shard in shards] == [0] * 4
    assert Counter(ReplyCache(tmp_path).replies.values()) == {"雨" * 5000: 1200}


OWN_SERVER = """#!{python}
import shutil, sys
sys.path.insert(0, {tests!r})
from http.server import BaseHTTPRequestHandler, HTTPServer
from support import completion

class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(completion(str(shutil.which("ninja")))[2])
    do_GET = do_POST

HTTPServer(("127.0.0.1", int(sys.argv[1])), Handler).serve_forever()
"""


def test_a_server_is_reached_past_a_proxy_and_finds_its_own_programs(tmp_path, monkeypatch):
    programs = tmp_path / "env/bin"
    programs.mkdir(parents=True)
    for name in ("vllm", "ninja"):
        (programs / name).write_text(
            OWN_SERVER.format(python=sys.executable, tests=str(Path(__file__).parents[1]))
        )
        (programs / name).chmod(0o755)
    monkeypatch.chdir(tmp_path)
    with serve(lambda *_: completion("the proxy")) as proxy:
        monkeypatch.setenv("http_proxy", proxy)
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        with serving(["env/bin/vllm", "{port}"], 30) as url:
            for host in ("127.0.0.1", "localhost"):
                answers = ask(url.replace("127.0.0.1", host), tmp_path / host, ["a"])
                assert answers == [Answer(str(programs / "ninja"))]
        assert ask("http://elsewhere.invalid/v1", tmp_path / "far", ["a"]) == [Answer("the proxy")]


def test_decomposed_text_is_asked_composed_and_finds_the_reply_that_was_cached_for_it(tmp_path):
    asked, cache = [], ReplyCache(tmp_path)
    old, new = ([{"role": "user", "content": text}] for text in ["か\u3099", "は\u309a"])
    cache.add(digests.of_value({"model": "m", "messages": old}), "kept")
    with serve(lambda _, __, body: asked.append(json.loads(body)) or completion("new")) as url:
        answers = ChatClient(url, "m", cache).ask([old, new])
    assert [answer.text for answer in answers] == ["kept", "new"]
    assert [body["messages"][0]["content"] for body in asked] == ["ぱ"]
