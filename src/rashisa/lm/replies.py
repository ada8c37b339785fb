"""The cache of chat replies. Files are only appended to, so jobs can share it without locks."""

import json
import threading
import uuid
from contextlib import suppress
from pathlib import Path

from rashisa.jobs import digests

FORMAT = 1


def cache_folder(root: Path, endpoint: str) -> Path:
    return root / digests.of_value(endpoint.rstrip("/"))[:16]


class ReplyCache:
    """Each process writes a JSON Lines file of its own, and reads everyone's."""

    def __init__(self, folder: Path) -> None:
        self._own, self._lock = folder / f"{uuid.uuid4().hex}.jsonl", threading.Lock()
        self.replies: dict[str, str] = {}
        for file in sorted(folder.glob("*.jsonl")):
            with file.open("rb") as lines:
                for line in lines:
                    with suppress(json.JSONDecodeError):  # A kill can truncate the last line.
                        row = json.loads(line)
                        self.replies.setdefault(row["request"], row["reply"])

    def add(self, request: str, reply: str) -> None:
        with self._lock:
            self._own.parent.mkdir(parents=True, exist_ok=True)
            with self._own.open("a") as file:
                file.write(
                    json.dumps({"format": FORMAT, "request": request, "reply": reply}) + "\n"
                )
            self.replies[request] = reply
