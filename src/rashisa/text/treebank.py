"""Read the trees of NPCMJ, Kainoki and Keyaki, keeping only the words and the phrase structure."""

import os
import re
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path, PurePath, PurePosixPath
from typing import IO, TypeVar
from zipfile import BadZipFile, ZipFile

from rashisa.files.documents import lines_of
from rashisa.files.limits import ARCHIVE_BYTES, TREE_DEPTH, refuse_above
from rashisa.files.normal_form import composed
from rashisa.jobs.digests import visible_files
from rashisa.jobs.errors import InputError

P = TypeVar("P", bound=PurePath)
TOKEN = re.compile(r"[()]|[^() \t\r\n]+")
LABEL_END = re.compile(r"[;{-]")
READING = re.compile(r"(?<=.)（[ぁ-ゖァ-ヺーゝゞ]+）")
NOT_TEXT = {"COMMENT", "CODE"}
MASK = "⛔"


def with_trees(files: Sequence[P]) -> list[P]:
    """Pick the files that hold trees. Kainoki's have no suffix, like README and LICENSE."""
    with_suffix = [file for file in files if file.suffix.lower() == ".psd"]
    return with_suffix or [file for file in files if not file.suffix and not file.name.isupper()]


def treebank_files(files: list[Path]) -> list[Path]:
    """Pick the tree files, or else the zip files. A zip beside tree files is probably a copy."""
    return with_trees(files) or [file for file in files if file.suffix.lower() == ".zip"]


@dataclass(frozen=True)
class Tree:
    """A phrase. Part-of-speech tags are not kept, so its children are phrases and words."""

    label: str
    children: list["Tree | str"]

    @property
    def words(self) -> list[str]:
        words: list[str] = []
        pending: list[Tree | str] = [self]
        while pending:
            if isinstance(node := pending.pop(), str):
                words.append(node)
            else:
                pending += reversed(node.children)
        return words


@dataclass
class _Bracket:
    line: int
    label: str | None = None
    children: list[Tree | str] = field(default_factory=list)
    holds_brackets: bool = False

    def closed(self) -> list[Tree | str]:
        """Return what this bracket adds to its parent: nothing, a tag's word, or a phrase."""
        if self.label == "ID" or not self.children:
            return []
        if not self.holds_brackets or self.label is None:
            return self.children
        kept_whole = self.label.startswith("multi-sentence")
        label = "multi-sentence" if kept_whole else LABEL_END.split(self.label)[0]
        return [Tree(label or self.label, self.children)]


def _root(parts: list[Tree | str]) -> Tree:
    """Return the root of a tree. Anything after the first phrase becomes part of that phrase."""
    first, *rest = parts
    if isinstance(first, Tree):
        return Tree(first.label, first.children + rest)
    return Tree("FRAG", parts)


def _parse(file: IO[bytes], path: object, skipped: Counter[str]) -> Iterator[Tree]:
    stack: list[_Bracket] = []
    reason = None
    for number, line in lines_of(file, path):
        for token in TOKEN.findall(composed(line)):
            if token == "(":
                if stack:
                    # Only a tree's outermost bracket has no label. One inside another bracket means
                    # that the previous tree was never closed.
                    if stack[-1].label is None and len(stack) > 1:
                        raise InputError(f"{path}, line {stack[0].line}: a bracket is never closed")
                    stack[-1].holds_brackets = True
                if len(stack) == TREE_DEPTH:
                    raise InputError(f"{path}, line {number}: more than {TREE_DEPTH} brackets deep")
                stack.append(_Bracket(number))
            elif not stack:
                raise InputError(f"{path}, line {number}: '{token[:20]}' stands outside any tree")
            elif token == ")":
                parts = stack.pop().closed()
                if stack:
                    stack[-1].children += parts
                elif reason or not parts:
                    skipped[reason or "no word"] += 1
                    reason = None
                else:
                    yield _root(parts)
            elif stack[-1].label is None and not stack[-1].holds_brackets:
                stack[-1].label = token
                reason = "comment or code" if LABEL_END.split(token)[0] in NOT_TEXT else reason
            elif MASK in token:
                reason = "masked"
            elif not token.startswith("*"):
                stack[-1].children.append(READING.sub("", token))
    if stack:
        raise InputError(f"{path}, line {stack[0].line}: a bracket is never closed")


def _read_zip(path: Path, skipped: Counter[str]) -> Iterator[Tree]:
    """Read the trees of a zip file, without unpacking it to the disk."""
    try:
        with ZipFile(path) as archive:
            size = sum(member.file_size for member in archive.infolist())
            refuse_above(ARCHIVE_BYTES, size, f"{path}: its unpacked size")
            names = {PurePosixPath(m.filename): m for m in archive.infolist() if not m.is_dir()}
            for name in with_trees(sorted(n for n in names if not n.name.startswith("."))):
                with archive.open(names[name]) as file:
                    yield from _parse(file, f"{path}: {name}", skipped)
    except (BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise InputError(f"{path} is not a whole zip file: {error}") from None


def read_trees(path: str | os.PathLike[str], skipped: Counter[str] | None = None) -> Iterator[Tree]:
    """The trees of a file, a zip or a folder. `skipped` counts those left out, by reason."""
    path, skipped = Path(path), Counter() if skipped is None else skipped
    for each in treebank_files(visible_files(path)) if path.is_dir() else [path]:
        if each.suffix.lower() == ".zip":
            yield from _read_zip(each, skipped)
        else:
            with each.open("rb") as file:
                yield from _parse(file, each, skipped)
