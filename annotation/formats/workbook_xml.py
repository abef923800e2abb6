"""What the workbook library does not give: a part's raw XML, and the zeros that a number format shows."""

import html
import re
import zipfile
from collections.abc import Iterator
from functools import partial

from annotation.formats import limits
from annotation.formats.sources import open_member

_ATTRIBUTE = re.compile(rb"""([\w:]{1,40})=(?:"([^"]*)"|'([^']*)')""")
_CELL_STYLES = re.compile(rb"<(?:\w{1,20}:)?cellXfs\b")
_FORMAT_PART = re.compile(r'"([^"]*)"|\\(.)|([- ])|0')
_PLACE = re.compile(r"([A-Z]{1,3})(\d{1,12})")

# The parts of a format: None for a digit, and otherwise text to be shown as it is.
Padding = list[str | None]


def pieces(name: str, archive: zipfile.ZipFile, member: zipfile.ZipInfo, tag_end: bytes) -> Iterator[bytes]:
    """A part's XML, a megabyte or so at a time, cut only after a closing tag."""
    rest = b""
    with open_member(name, archive, member) as stream:
        for block in iter(partial(stream.read, limits.MB), b""):
            piece, closing, rest = (rest + block).rpartition(b"</" + tag_end)
            yield piece + closing
            if len(rest) > limits.ROW_CHARACTERS:
                yield rest
                rest = b""
    yield rest


def column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters[:9])))


def _tags(xml: bytes, tag: bytes) -> Iterator[dict[str, str]]:
    for match in re.finditer(rb"<(?:\w{1,20}:)?%b\s([^<>]{0,2000})>" % tag, xml):
        yield {
            key.decode().rpartition(":")[2]: html.unescape((double or single).decode(errors="replace"))
            for key, double, single in _ATTRIBUTE.findall(match[1])
        }


def _part(name: str, archive: zipfile.ZipFile, path: str) -> bytes:
    if path not in archive.NameToInfo:
        return b""
    with open_member(name, archive, archive.getinfo(path)) as stream:
        return stream.read(limits.ROW_CHARACTERS)


def _padding(code: str) -> Padding:
    """A cell format's zero padding. Empty unless it is digits among fixed text, as in "A"000-00."""
    code = code.partition(";")[0]
    parts = [match[match.lastindex] if match.lastindex else None for match in _FORMAT_PART.finditer(code)]
    return parts if parts.count(None) > 1 and not _FORMAT_PART.sub("", code).strip("#") else []


def padded(number: str, padding: Padding) -> str:
    digits = number.zfill(padding.count(None))
    surplus = len(digits) - padding.count(None)
    places = iter([digits[: surplus + 1], *digits[surplus + 1 :]])
    return "".join(next(places) if part is None else part for part in padding)


def padded_cells(name: str, archive: zipfile.ZipFile, sheet: str) -> Iterator[tuple[int, int, Padding]]:
    """The row, column and format of a sheet's numbers that are shown with zeros, in order, counted from 0."""
    styles = _part(name, archive, "xl/styles.xml")
    formats = {tag.get("numFmtId"): _padding(tag.get("formatCode", "")) for tag in _tags(styles, b"numFmt")}
    by_style = {
        str(index): padding
        for index, tag in enumerate(_tags(_CELL_STYLES.split(styles)[-1], b"xf"))
        if (padding := formats.get(tag.get("numFmtId")))
    }
    if not by_style:
        return
    sheets = {
        tag.get("name"): tag.get("id") for tag in _tags(_part(name, archive, "xl/workbook.xml"), b"sheet")
    }
    links = _tags(_part(name, archive, "xl/_rels/workbook.xml.rels"), b"Relationship")
    target = next((tag.get("Target", "") for tag in links if tag.get("Id") == sheets.get(sheet)), "")
    member = archive.getinfo(target[1:] if target.startswith("/") else f"xl/{target}")
    for piece in pieces(name, archive, member, b"row>"):
        for cell in _tags(piece, b"c"):
            if (padding := by_style.get(cell.get("s", ""))) and (
                place := _PLACE.fullmatch(cell.get("r", ""))
            ):
                yield int(place[2]) - 1, column_number(place[1].encode()) - 1, padding
