from pathlib import Path

from rashisa.files.download import download


def main(link: tuple[str, list[str]], by_hand: Path, file: Path) -> None:
    url, checksums = link
    download(url, checksums, file, by_hand)
