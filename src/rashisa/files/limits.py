"""Limits on the size of inputs. Each is far above what the real corpora need."""

from rashisa.jobs.errors import InputError

MEGABYTE = 2**20
LINE_BYTES = 8 * MEGABYTE
TABLE_BYTES = 512 * MEGABYTE
"""The limit on a table's unpacked size. It also applies to a JSON file that is read whole."""
ARCHIVE_BYTES = 8192 * MEGABYTE
WORKSHEET_CELLS = 50_000_000
"""Rows times columns, empty cells included, since the reader keeps them all."""
TREE_DEPTH = 400
SENTENCE_CHARACTERS = 2000
"""The limit on a corrected sentence, since finding its corrections takes quadratic time."""


def refuse_above(limit: int, size: int, what: str) -> None:
    if size > limit:
        raise InputError(f"{what} is above the limit of {limit // MEGABYTE} MB.")
