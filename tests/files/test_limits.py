"""Input past a limit is refused with our own error, under a cap on memory and time."""

import gzip
import io
import pickle
import subprocess
import sys
import tarfile
import zipfile

import pytest
import xlsxwriter
from tiny import save_tiny

from rashisa.files import limits
from rashisa.jobs.errors import InputError
from rashisa.lm.model import load
from rashisa.misuse.corpus import read_corrections
from rashisa.misuse.corrections import locate
from rashisa.text.treebank import read_trees

READ = """
import resource, sys
from pathlib import Path
from rashisa.files.cells import TEXT
from rashisa.files.documents import read_json_lines
from rashisa.files.tables import read_table
from rashisa.jobs.errors import InputError
from rashisa.misuse.corpus import read_corrections
from rashisa.text.treebank import read_trees

resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
resource.setrlimit(resource.RLIMIT_DATA, (2**31, 2**31))
table = lambda path: read_table(path, {"a": TEXT})
pairs = lambda path: read_corrections([path], [], None, 0)
lines, trees = read_json_lines, read_trees
try:
    list(globals()[sys.argv[1]](Path(sys.argv[2])))
except InputError as error:
    print(error)
"""


def endless_line(path):
    with path.open("wb") as file:
        file.truncate(20 * 2**30)  # sparse


def gzip_bomb(path):
    path.write_bytes(gzip.compress(bytes(2**24)) * 400)


def stray_cell(path):
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        sheet.write_column("A1", ["a", "1"])
        sheet.write("XFD1048576", "x")


def zip_bomb(path):
    """Only its directory claims the size, which is all that a reader may trust before reading."""
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("xl/a.psd", "(")
        archive.infolist()[0].file_size = 2 * limits.ARCHIVE_BYTES


def tar_bomb(path):
    member = tarfile.TarInfo("padding")
    member.size = 2 * limits.ARCHIVE_BYTES
    path.write_bytes(member.tobuf() + bytes(10_000))


def text(content):
    return lambda path: path.write_text(content)


@pytest.mark.parametrize(
    ("reader", "name", "write", "message"),
    [
        ("lines", "a.jsonl", endless_line, "line 1: its length is above the limit of 8 MB"),
        ("trees", "a.psd", endless_line, "line 1: its length is above the limit of 8 MB"),
        ("table", "a.csv", endless_line, "above the limit of 512 MB"),
        ("table", "a.csv.gz", gzip_bomb, "unpacked size is above the limit of 512 MB"),
        ("table", "a.xlsx", zip_bomb, "unpacked size is above the limit of 512 MB"),
        ("table", "a.xlsx", stray_cell, "column XFD and row 1048576"),
        ("trees", "a.zip", zip_bomb, "unpacked size is above the limit of 8192 MB"),
        ("pairs", "a.tar", tar_bomb, "unpacked size is above the limit of 8192 MB"),
        ("trees", "a.psd", text("(S " * 10**6), "line 1: more than 400 brackets deep"),
        ("lines", "a.jsonl", text("[" * 10**6), "line 1: not JSON"),
        ("pairs", "a.csv", text(f"pre_text,post_text\n{'あ' * 10**4},い"), "row 2: a sentence"),
    ],
)
def test_input_past_a_limit_is_refused(tmp_path, reader, name, write, message):
    write(tmp_path / name)
    command = [sys.executable, "-c", READ, reader, tmp_path / name]
    assert message in subprocess.check_output(command, text=True)


def test_diffs_that_fit_everywhere_and_nowhere_are_given_up():
    assert locate("あ" * 2000 + "a", "あ" * 2000 + "b", [("あ" * n,) * 2 for n in range(8)]) is None


def test_an_archive_is_read_and_writes_nothing_wherever_its_names_point(tmp_path):
    row = '{"pre_text": "危機一発だ", "post_text": "危機一髪だ"}'.encode()
    (tmp_path / "in").mkdir()
    with tarfile.open(tmp_path / "in/a.tar", "w") as archive:
        member = tarfile.TarInfo(f"{tmp_path}/out.jsonl")
        member.size = len(row)
        archive.addfile(member, io.BytesIO(row))
    with zipfile.ZipFile(tmp_path / "in/a.zip", "w") as archive:
        archive.writestr("../out.psd", "( (S (N 雨)))")
    assert len(read_corrections([tmp_path / "in/a.tar"], [], None, 0)[0]) == 1
    assert len(list(read_trees(tmp_path / "in/a.zip"))) == 1
    assert not list(tmp_path.rglob("out*"))


def test_weights_that_hold_a_program_are_not_run(tmp_path):
    class Program:
        def __reduce__(self):
            return open, (str(tmp_path / "ran"), "w")

    (save_tiny(tmp_path, "llama") / "model.safetensors").unlink()
    (tmp_path / "pytorch_model.bin").write_bytes(pickle.dumps(Program(), protocol=2))
    with pytest.raises(InputError, match="Weights only load failed"):
        load(tmp_path)
    assert not (tmp_path / "ran").exists()
