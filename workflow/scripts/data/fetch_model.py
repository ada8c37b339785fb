import json
from pathlib import Path

from rashisa.files.hub import fetch
from rashisa.jobs import digests


def main(
    folder: list[Path],
    source: str,
    revision: str | None,
    dtype: str,
    trust_remote_code: bool,
    pin: Path,
) -> None:
    pinned = {
        "source": source,
        "is_folder": bool(folder),
        "revision": digests.of_path(folder[0]) if folder else fetch(source, revision),
        "dtype": dtype,
        "trust_remote_code": trust_remote_code,
    }
    pin.write_text(json.dumps(pinned, indent=2))
