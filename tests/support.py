"""Small things that many tests need."""

import json
import os
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from unittest.mock import patch

import pytest

ROOT = Path(__file__).parents[1]


def unavailable(reason):
    """CI has everything, so a skip there would hide a test."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


@contextmanager
def serve(answer, port=0):
    """A loopback server. `answer(method, path, body)` gives (status, headers, body)."""

    class Handler(BaseHTTPRequestHandler):
        def reply(self):
            sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            status, headers, body = answer(self.command, self.path, sent)
            self.send_response(status)
            for name, value in ({"Content-Length": len(body)} | headers).items():
                self.send_header(name, str(value))
            self.end_headers()
            if self.command != "HEAD":
                self.wfile.write(body)

        do_GET = do_HEAD = do_POST = reply

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", port), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


JSON = {"Content-Type": "application/json"}


def completion(content, finish_reason="stop", refusal=None):
    """What an OpenAI-compatible endpoint answers."""
    message = {"role": "assistant", "content": content, "refusal": refusal}
    choices = [{"index": 0, "message": message, "finish_reason": finish_reason}]
    return 200, JSON, json.dumps({"object": "chat.completion", "choices": choices}).encode()


def saving_always(*arguments):
    """A survey run with a checkpoint at every step. Other processes must be able to import it."""
    from rashisa.lm.training import train
    from rashisa.survey.tuning import tune

    with patch.dict(train.__kwdefaults__, seconds_between_saves=0):
        tune(*arguments)
