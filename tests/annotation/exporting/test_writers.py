import csv
import io
import json
import zipfile
from itertools import chain
from xml.etree import ElementTree

import pyarrow.parquet
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from python_calamine import CalamineWorkbook

from annotation.exporting import services as exports
from annotation.formats.formulas import guard, unguard
from annotation.writers import parquet, workbook
from annotation.writers.formats import FORMATS
from annotation.writers.shapes import FlatTable

FORMULAS = [
    "=1+1",
    "+1+1",
    "-1+1",
    "@SUM(1)",
    " =1",
    "\t=1",
    "\r=1",
    "\n=1",
    "＝1",
    "{=1}",
    "<r><f>1</f></r>",
]
PIECES = [*FORMULAS, "'", '"', ",", "\n", "-1", "007", "_x000D_", "\x0b", "\u2028", "<r>", "</r>", "&", "🧠"]
cells = (
    st.lists(st.sampled_from(PIECES) | st.text(max_size=5), min_size=1, max_size=3).map("".join).filter(bool)
)


def written(suffix, rows, columns=None):
    table = FlatTable(columns or {"text": str}, [rows[:1], [], rows[1:]])
    return b"".join(FORMATS[suffix].write(table))


def read(suffix, content):
    """The rows, by a reader that is not ours."""
    if suffix == "csv":
        return list(csv.reader(io.StringIO(content.decode(), newline="")))[1:]
    if suffix == "jsonl":
        return [list(json.loads(line).values()) for line in content.decode().splitlines()]
    if suffix == "xlsx":
        return CalamineWorkbook.from_filelike(io.BytesIO(content)).get_sheet_by_index(0).to_python()[1:]
    return [list(row.values()) for row in pyarrow.parquet.read_table(io.BytesIO(content)).to_pylist()]


@pytest.mark.parametrize("suffix", FORMATS)
@settings(max_examples=30)
@given(st.lists(cells, max_size=8))
@example(PIECES)
def test_any_text_is_read_back_as_it_was(suffix, texts):
    found = list(chain.from_iterable(read(suffix, written(suffix, [[text] for text in texts]))))
    assert (list(map(unguard, found)) if suffix == "csv" else found) == texts


@given(cells)
def test_a_guarded_cell_starts_no_formula_unless_it_is_a_number(cell):
    if guard(cell).lstrip().startswith(tuple("=+-@")):
        assert float(cell) <= 0
    assert guard(cell) in (cell, f"'{cell}")


def test_plain_text_and_negative_codes_are_not_guarded():
    plain = ["No bleed.", "'Quoted' words", "-1", "-0.5", "a=b", ""]
    assert list(map(guard, plain)) == plain


def test_a_workbook_holds_no_formula_and_no_link():
    rows = [[text] for text in [*FORMULAS, "https://example.org/"]]
    with zipfile.ZipFile(io.BytesIO(written("xlsx", rows, {"=name": str}))) as archive:
        sheet = ElementTree.fromstring(archive.read("xl/worksheets/sheet1.xml"))
    assert [cell.get("t") for cell in sheet.iterfind(".//{*}c")] == ["inlineStr"] * (len(rows) + 1)
    assert sheet.findall(".//{*}f") == sheet.findall(".//{*}hyperlink") == []


def test_parquet_keeps_types_and_goes_out_a_row_group_at_a_time(monkeypatch):
    monkeypatch.setattr(parquet, "_ROWS_PER_GROUP", 2)
    rows = [["007", 1, 2.5, True], [None, None, None, None], ["1", 2, 3.0, False]]
    pieces = list(parquet.write_parquet(FlatTable({"a": str, "b": int, "c": float, "d": bool}, [rows])))
    assert len(pieces) == 3
    assert read("parquet", b"".join(pieces)) == rows


def test_what_a_format_cannot_hold_is_refused_before_the_download(db, ams, monkeypatch):
    def refusal(path):
        reply = ams.api(ams.lead).get(ams.api_url(path))
        return reply.data["detail"] if reply.status_code == 400 else None

    ams.add_reports(["Long. " * 5500, "Short."])
    ams.read(ams.ann)
    assert "1 of the texts is longer" in refusal("export.xlsx?all=true")
    monkeypatch.setattr(workbook, "MAX_ROWS", 2)
    assert refusal("export.xlsx?all=true&text=false") is None
    assert "this would have 3" in refusal("export.xlsx?all=true&text=false&answers=true")
    monkeypatch.setattr(exports, "find_spec", lambda name: None)
    assert "pip install pyarrow" in refusal("export.parquet")
