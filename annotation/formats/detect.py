"""Tells what a file is from its content, since names mislead: Excel saves tables as .txt."""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace

from annotation.formats.decoding import TextFile
from annotation.formats.delimited import delimited_table, sniff_header
from annotation.formats.errors import Unreadable
from annotation.formats.json_values import Object, Objects, json_objects, json_table
from annotation.formats.record import Skipped
from annotation.formats.sources import WORKBOOK_SUFFIXES, ZIP_MAGIC, Source
from annotation.formats.table import Table
from annotation.formats.understanding import Understanding
from annotation.formats.workbook import workbook_tables

_TABLE_SUFFIXES = {".csv", ".tsv", ".tab", ".psv"}
_JSON_SUFFIXES = {".json", ".jsonl", ".ndjson"}
_HL7_START = re.compile(r"(?:^|\xef\xbb\xbf|\x0b|<SB>)[ \t]*MSH[^\w\s]\^~", re.MULTILINE)
_JSON_START = re.compile(r'\s*(?:\[\s*)?\{\s*"')
_OLD_OFFICE_MAGIC = b"\xd0\xcf\x11\xe0"


@dataclass(frozen=True, slots=True)
class Hl7File:
    file: TextFile
    # Each message names its own encoding, so the file is read as Latin-1, which keeps every byte.
    undecoded: bool = False


@dataclass(frozen=True, slots=True)
class JsonFile:
    name: str
    objects: Objects

    def first_object(self) -> Object:
        """The first JSON object in a file, or an empty one."""
        return next((item[1] for item in self.objects() if not isinstance(item, Skipped)), {})


@dataclass(frozen=True, slots=True)
class PlainText:
    file: TextFile


def tables_in(found: list[Table] | JsonFile) -> list[Table]:
    return [json_table(found.name, found.objects)] if isinstance(found, JsonFile) else found


def detect(
    source: Source, expected: Collection[str], understood: Understanding, encoding: str = ""
) -> list[Table] | Hl7File | JsonFile | PlainText:
    """Detect a file's format. `expected` holds column keys that help to find a table's header."""
    magic = source.first_bytes()
    if magic.startswith(_OLD_OFFICE_MAGIC):
        raise Unreadable(
            source.name, "it is an old or password-protected Office file; save it as xlsx or CSV"
        )
    if magic.startswith(ZIP_MAGIC):
        if source.suffix in WORKBOOK_SUFFIXES:
            return workbook_tables(source, expected, understood)
        raise Unreadable(source.name, "it is an archive or document inside another; unpack it first")
    if not encoding and source.suffix not in _TABLE_SUFFIXES | _JSON_SUFFIXES:
        undecoded = TextFile(source, "latin_1")
        with undecoded.open() as stream:
            if _HL7_START.search(head := stream.read(4096)) and not _JSON_START.match(head):
                return Hl7File(undecoded, undecoded=True)
    file = TextFile(source, encoding)
    found = _detect_text(file, expected)
    file.report_encoding(understood)
    return found


def _detect_text(file: TextFile, expected: Collection[str]) -> list[Table] | Hl7File | JsonFile | PlainText:
    source, head = file.source, file.head()
    if not head.strip():
        raise Unreadable(source.name, "it is empty")
    if _JSON_START.match(head) or source.suffix in _JSON_SUFFIXES:
        return JsonFile(source.name, json_objects(file, head))
    if source.suffix not in _TABLE_SUFFIXES and _HL7_START.search(head):
        return Hl7File(file)
    if head.lstrip().lower().startswith(("<?xml", "<!doctype", "<html", "{\\rtf")):
        raise Unreadable(source.name, "XML, HTML and RTF files are not read; export CSV, JSON or plain text")
    header = sniff_header(head, expected)
    if source.suffix in {".txt", ".text"}:
        # A report may hold a line such as "Patient, MRN", but the lines below will not match it.
        if header.known_columns < 2 or header.share_that_fits <= 0.5:
            return PlainText(file)
    elif source.container and source.suffix not in _TABLE_SUFFIXES:
        raise Unreadable(source.name, "its name does not end in .txt, and it is no table, JSON or HL7")
    return [replace(delimited_table(file, header), title=source.stem)]
