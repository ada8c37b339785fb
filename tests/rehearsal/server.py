"""One loopback server in place of the model hub, the sources' hosts and OpenAI's API."""

import hashlib
import json
import re
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import unquote, urlsplit

from support import JSON, completion

FROM_A_NODE = "/from-a-node"
"""Where the hub is for jobs on compute nodes, which must not need it."""


def _json(value):
    return 200, JSON, json.dumps(value).encode()


def _digest(content):
    return hashlib.sha1(content).hexdigest()


@dataclass
class Outside:
    folder: Path
    """It has `hub/OWNER/NAME/FILE` and `sources/SOURCE/FILE`."""
    asked_by_nodes: list[str] = field(default_factory=list)

    def _hub(self, name, file):
        """A repository's description, its list of files, or one file."""
        if not (repository := self.folder / "hub" / name).is_dir():
            return 404, {"X-Error-Code": "RepoNotFound"}, b""
        files = {path.name: path.read_bytes() for path in sorted(repository.iterdir())}
        commit = _digest(b"".join(files.values()))
        if file is None:
            siblings = [{"rfilename": path, "size": len(files[path])} for path in files]
            return _json({"id": name, "sha": commit, "siblings": siblings})
        if file == "":
            return _json(
                [
                    {"type": "file", "path": path, "size": len(content), "oid": _digest(content)}
                    for path, content in files.items()
                ]
            )
        if file not in files:
            return 404, {"X-Error-Code": "EntryNotFound", "X-Repo-Commit": commit}, b""
        return 200, {"X-Repo-Commit": commit, "ETag": f'"{_digest(files[file])}"'}, files[file]

    def __call__(self, _method, url, body):
        path = unquote(urlsplit(url).path)
        if path.startswith(FROM_A_NODE):
            self.asked_by_nodes.append(path)
        elif path == "/v1/chat/completions":
            sentence = json.loads(body)["messages"][-1]["content"].splitlines()[-1]
            return completion(re.sub(r"\{.*?\}", "", sentence))
        elif path.startswith("/sources/") and (file := self.folder / path[1:]).is_file():
            return 200, {}, file.read_bytes()
        elif found := re.fullmatch(r"/api/models/([^/]+/[^/]+)(/tree/.*|/revision/.*)?", path):
            return self._hub(found[1], "" if "/tree/" in path else None)
        elif found := re.fullmatch(r"/([^/]+/[^/]+)/resolve/[^/]+/(.+)", path):
            return self._hub(found[1], found[2])
        return 404, {}, b""
