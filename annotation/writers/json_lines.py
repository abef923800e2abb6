import json
from collections.abc import Iterable, Iterator

from annotation.writers.shapes import FlatTable

_encode = json.JSONEncoder(ensure_ascii=False, allow_nan=False, check_circular=False).encode


def encode_lines(objects: Iterable[object]) -> bytes:
    text = "".join([f"{_encode(value)}\n" for value in objects])
    # JSON allows these three in a string, but `str.splitlines` and many editors end a line at them.
    return text.replace("\x85", r"\u0085").replace("\u2028", r"\u2028").replace("\u2029", r"\u2029").encode()


def write_json_lines(table: FlatTable) -> Iterator[bytes]:
    for rows in table.chunks:
        yield encode_lines(dict(zip(table.columns, row, strict=True)) for row in rows)
