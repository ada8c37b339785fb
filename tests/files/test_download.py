import hashlib

import pytest
from support import serve

from rashisa.files.download import download
from rashisa.jobs.errors import InputError

BODY = b"the real file\n" * 1000
SHA256 = hashlib.sha256(BODY).hexdigest()


def test_a_file_with_the_right_checksum_is_kept(tmp_path):
    with serve(lambda *_: (200, {}, BODY)) as url:
        download(url, [SHA256], tmp_path / "file", tmp_path / "by hand")
    assert (tmp_path / "file").read_bytes() == BODY


@pytest.mark.parametrize(
    ("answer", "sha256", "cause"),
    [
        ((403, {}, b""), [SHA256], "403"),
        ((200, {"Content-Type": "text/html"}, b"<html>Sign in"), [], "web page"),
        ((200, {"Content-Length": len(BODY)}, BODY[:7000]), [], "IncompleteRead"),
        ((200, {}, BODY[:7000]), [SHA256], "SHA-256"),
    ],
)
def test_a_bad_answer_leaves_nothing_and_says_where_to_put_a_copy(tmp_path, answer, sha256, cause):
    with serve(lambda *_: answer) as url, pytest.raises(InputError, match=cause) as error:
        download(url, sha256, tmp_path / "file", tmp_path / "by hand")
    assert url in str(error.value)
    assert str(tmp_path / "by hand") in str(error.value)
    assert not list(tmp_path.iterdir())
