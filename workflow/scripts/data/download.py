from pathlib import Path

from rashisa.files.download import download


def main(link: tuple[str, str | None], by_hand: Path, file: Path) -> None:
    url, sha256 = link
    download(url, sha256, file, by_hand)
