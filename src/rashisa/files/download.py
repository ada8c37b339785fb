"""Download a file, and verify its checksum."""

import hashlib
from pathlib import Path

import requests

from rashisa.files.limits import MEGABYTE
from rashisa.jobs.errors import InputError
from rashisa.jobs.progress import Progress

PROBE_SECONDS, TIMEOUT_SECONDS = 10, 60


def _refusal(url: str, cause: object, by_hand: Path) -> str:
    return f"Could not download {url}: {cause}. Save a copy as {by_hand}."


def size(url: str, by_hand: Path) -> int | str:
    """Return a file's size in bytes, or an error message.

    It uses GET, as some servers refuse HEAD.
    """
    try:
        with requests.get(url, stream=True, timeout=PROBE_SECONDS) as reply:
            reply.raise_for_status()
            return int(reply.headers.get("Content-Length", 0))
    except requests.RequestException as error:
        return _refusal(url, getattr(error.response, "status_code", type(error).__name__), by_hand)


def download(url: str, checksums: list[str], target: Path, by_hand: Path) -> None:
    """Fetch `url` into `target`. On failure, say that a copy can be put at `by_hand`."""

    def refusal(cause: object) -> InputError:
        target.unlink(missing_ok=True)
        return InputError(_refusal(url, cause, by_hand))

    digest = hashlib.sha256()
    try:
        with requests.get(url, stream=True, timeout=TIMEOUT_SECONDS) as reply:
            reply.raise_for_status()
            if reply.headers.get("Content-Type", "").startswith("text/html"):
                raise refusal("the server sent a web page")
            progress = Progress("bytes", int(reply.headers.get("Content-Length", 0)))
            with target.open("wb") as file:
                for chunk in reply.iter_content(MEGABYTE):
                    file.write(chunk)
                    digest.update(chunk)
                    progress.advance(len(chunk))
    except requests.RequestException as error:
        raise refusal(error) from None
    if checksums and digest.hexdigest() not in checksums:
        raise refusal(f"its SHA-256 is {digest.hexdigest()}, not {checksums[0]}")
