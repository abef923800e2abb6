"""A scheme from a file that a person gives: our own TOML, or a REDCap data dictionary."""

import re
from collections import defaultdict
from collections.abc import Collection
from typing import IO

from annotation.core.errors import Invalid
from annotation.schemes import Scheme, from_file
from annotation.schemes.redcap import from_dictionary

MAX_BYTES = 10 * 1024 * 1024
_TABLES = (".csv", ".tsv", ".xls", ".xlsx", ".json", ".zip", ".gz")


def read_scheme(name: str, file: IO[bytes], only: Collection[str] = ()) -> Scheme:
    """`only` names the forms or fields to take from a dictionary."""
    content = file.read(MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise Invalid(
            f"{name} is too large: a dictionary may be 10 MB, and a file of questions 1 MB.", "scheme"
        )
    has_header = re.match(rb"(?i)[^\n=]*field[ _]type", content[:2000].replace(b"\0", b""))
    if has_header or name.lower().endswith(_TABLES):
        return from_dictionary(name, content, only)
    if only:
        raise Invalid("Forms and fields can be chosen only from a REDCap data dictionary.", "only")
    return from_file(name, content)


def names_in(typed: str) -> list[str]:
    return typed.lower().replace(",", " ").split()


def left_out_sentences(scheme: Scheme) -> list[str]:
    """A sentence for each cause, with the fields that it kept out."""
    by_cause = defaultdict(list)
    for field, cause in scheme.left_out:
        by_cause[cause].append(field)
    return [f"Left out, as {cause}: {', '.join(fields)}." for cause, fields in by_cause.items()]
