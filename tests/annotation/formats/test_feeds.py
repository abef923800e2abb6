"""HL7, FHIR and archives. Every fixture here is synthetic."""

import base64
import datetime
import gzip
import io
import json
import re
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotation.formats import limits
from annotation.formats.errors import FormatError
from annotation.formats.record import Retraction, Stage
from tests.annotation.formats.test_tables import SAVED_AS
from tests.harness.corpora import corpus


def message(*lines, status="F", sent="20240102", event="ORU^R01", order="OBR|1||A1|CT^Head CT|||20240101"):
    return "\r".join(
        [
            f"MSH|^~\\&|RIS|H|||{sent}||{event}|1|P|2.5",
            "PID|1||V9^^^H^VN~0042^^^H^MR||Quill^Ada||19500607|F",
            "PV1|1|O|||||7^Stone^Ben",
            order,
            *(f"OBX|1|ST|||{line}||||||{status}" for line in lines),
            "",
        ]
    )


def document(*lines, event, own, parent=""):
    return message(*lines, event=f"MDM^{event}", order=f"TXA|1|DS||||||||||{own}|{parent}")


@pytest.mark.parametrize(
    "frame",
    [
        lambda m: m,
        lambda m: m.replace("\r", "\n"),
        lambda m: m.replace("\r", "\r\n"),
        lambda m: f"\x0b{m}\x1c\r",
        lambda m: f"FHS|^~\\&\rBHS|^~\\&\r{m}BTS|1\rFTS|1\r",
        lambda m: "2024-01-02 10:00:00|INFO|\n<SB>\n" + m.replace("\r", "<R>\n") + "<EB><R>\nclosed\n",
    ],
)
def test_hl7_keeps_all_of_the_text_in_any_framing(read, frame):
    raw = message(r"No bleed.~New SDH\.br\3^4 & 5\F\6", r"C:\scans \H\left\N\ \X41\\E\ side")
    (record,) = read({"feed.txt": frame(raw)}).items
    assert record.text == "No bleed.\nNew SDH\n3^4 & 5|6\nC:\\scans left A\\ side"
    assert (record.source_id, record.source_patient, record.date) == ("A1", "0042", datetime.date(2024, 1, 1))
    assert {("PATIENT", "Ada Quill"), ("PROVIDER", "Ben Stone"), ("DATE", "1950-06-07")} < set(
        record.identifiers
    )


def test_hl7_keeps_a_line_break_that_was_not_escaped(read):
    assert read({"a.hl7": message("No bleed.\nNew SDH")}).texts == {"A1": "No bleed.\nNew SDH"}


def test_the_corrected_result_stands_in_whatever_order_they_came(read):
    feed = (
        message("corrected", status="C") + message("final") + message("wet", status="Wet Read", sent="2025")
    )
    result = read({"a.hl7": feed})
    assert [(record.text, record.stage) for record in result.records] == [("corrected", Stage.CORRECTED)]
    assert result.skipped[0] == "a.hl7, row 2: row 1 holds a later version with the same id."


@pytest.mark.parametrize("status", ["D", "W"])
def test_a_withdrawn_result_gives_no_report(read, status):
    result = read({"a.hl7": message("final") + message("final", status=status, sent="20240103")})
    assert result.skipped == ["a.hl7, row 1: row 2 withdraws it.", "a.hl7, row 2: the source withdrew it."]
    assert isinstance(result.items[1], Retraction)


def test_each_order_is_a_report_and_the_accession_may_be_elsewhere(read):
    feed = message("one", order="OBR|1||A1" + "|" * 15 + "X1") + "OBR|2" + "|" * 17 + "X2\rOBX|1|TX|||two\r"
    assert read({"a.hl7": feed}).texts == {"A1": "one", "X2": "two"}
    assert read({"a.hl7": feed}, id="OBR-18").texts == {"X1": "one", "X2": "two"}


def test_documents_are_replaced_and_added_to(read):
    feed = (
        document("more", event="T06", own="D4", parent="D1")
        + document("first", event="T02", own="D1")
        + document("second", event="T10", own="D2", parent="D1")
        + document("third", event="T10", own="D3", parent="D2")
    )
    records = read({"a.hl7": feed}).records
    assert [(r.source_id, r.text, r.is_addendum) for r in records] == [
        ("D1", "third", False),
        ("D1", "more", True),
    ]


def attachment(text, kind="text/plain"):
    return {"contentType": kind, "data": base64.b64encode(text.encode()).decode()}


def note(key, *attachments, **fields):
    content = [{"attachment": item} for item in attachments]
    return {"resourceType": "DocumentReference", "id": key, "content": content, **fields}


def bundle(*resources):
    entries = [{"fullUrl": f"urn:uuid:u{n}", "resource": resource} for n, resource in enumerate(resources)]
    return json.dumps({"entry": entries, "resourceType": "Bundle"})


REPORT = {"resourceType": "DiagnosticReport", "text": {"div": "<div><p>a &lt; b</p><p>c<br/>d</p></div>"}}
BUNDLE = bundle(
    note(
        "1", attachment("<p>html</p>", "text/html"), attachment("plain"), subject={"reference": "urn:uuid:u1"}
    ),
    {"resourceType": "Patient", "id": "p", "name": [{"given": ["Ada"], "family": "Quill"}]},
    {**REPORT, "id": "1", "conclusion": "short", "presentedForm": [attachment("whole")]},
    {**REPORT, "id": "2", "conclusion": "short", "presentedForm": [attachment("%PDF", "application/pdf")]},
    {**REPORT, "id": "3"},
    note("4", attachment("old"), status="superseded"),
    note("5", attachment("wrong"), status="entered-in-error"),
    note("6", {"url": "Binary/6"}),
)


@pytest.mark.parametrize("name", ["bundle.json", "bundles.ndjson"])
def test_fhir(read, name):
    result = read({name: BUNDLE})
    assert result.texts == {
        "1": "plain",
        "DiagnosticReport/1": "whole",
        "2": "short",
        "3": "a < b\nc\nd",
        "4": "old",
    }
    assert (result.records[0].source_patient, result.records[0].identifiers) == (
        "p",
        (("PATIENT", "Ada Quill"),),
    )
    assert "entered in error" in result.skipped[1]
    assert "never fetched" in result.skipped[2]


def test_fhir_documents_are_replaced_and_added_to(read):
    def related(code, key):
        return [{"code": code, "target": {"reference": f"DocumentReference/{key}"}}]

    content = bundle(
        note("3", attachment("more"), relatesTo=related("appends", "2")),
        note("2", attachment("second"), relatesTo=related("replaces", "1")),
        note("1", attachment("first"), status="superseded"),
    )
    records = read({"a.json": content}).records
    assert [(r.source_id, r.text, r.is_addendum) for r in records] == [
        ("1", "second", False),
        ("1", "more", True),
    ]


def zipped(members):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return stream.getvalue()


MEMBERS = {
    "top/007.txt": b"Patient, MRN\r\nNormal.\r\n",
    "top/SECRET.pdf": b"%PDF-1.4",
    "top/a/note.txt": "Ménière".encode("cp1252"),
    "top/b/note.txt": b"Bleed.",
    "top/more.csv.gz": gzip.compress(b"id,text\n8,Mass.\n"),
    "top/._007.txt": b"\0\5",
    "top/.DS_Store": b"\0",
    "__MACOSX/top/x.txt": b"\0",
}


def test_a_zip_reads_like_its_folder(read, tmp_path):
    for name, content in MEMBERS.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(content)
    for result in (read(tmp_path / "top"), read({"top.zip": zipped(MEMBERS)})):
        assert result.texts == {
            "007": "Patient, MRN\nNormal.",
            "a/note": "Ménière",
            "b/note": "Bleed.",
            "8": "Mass.",
        }
        (skipped,) = result.skipped
        assert re.match(r"top(\.zip)?, row 2: it is a binary file", skipped)


def test_nothing_outside_is_written_or_read(read, tmp_path, monkeypatch):
    (folder := tmp_path / "in").mkdir()
    monkeypatch.chdir(folder)
    assert read({"a.zip": zipped({"../out.txt": "a"})}).texts == {"out": "a"}
    assert list(tmp_path.rglob("*")) == [folder]
    (tmp_path / "private.txt").write_text("private")
    (folder / "link.txt").symlink_to(tmp_path / "private.txt")
    (folder / "a.txt").write_text("a")
    assert read(folder).texts == {"a": "a"}


def test_archives_stop_at_their_limits(read, monkeypatch):
    monkeypatch.setattr(limits, "PACKING_ALLOWANCE", limits.MB)
    monkeypatch.setattr(limits, "FILES", 2)
    swollen = b"id,text\n" + b"\n" * 4 * limits.MB
    for files in ({"a.zip": zipped({"a.csv": swollen})}, {"a.csv.gz": gzip.compress(swollen)}):
        with pytest.raises(FormatError, match="more than 500 times its size"):
            read(files)
    with pytest.raises(FormatError, match="more than 2 files"):
        read({"a.zip": zipped(MEMBERS)})
    assert "inside another" in read({"a.zip": zipped({"b.zip": zipped(MEMBERS)})}).skipped[0]


SOUND = {
    **SAVED_AS,
    "a.hl7": message("a~b") + document("c", event="T10", own="2", parent="1"),
    "fhir.json": BUNDLE,
    "a.zip": zipped(MEMBERS),
    "clarity.csv": "NOTE_ID,CONTACT_DATE_REAL,LINE,NOTE_TEXT,CONTACT_DATE\n1,5.1,1,a,1/13/20\n1,5.1,2,b,\n",
}
damage = st.tuples(
    st.floats(0, 1),
    st.integers(0, 12),
    st.binary(max_size=3) | st.sampled_from([b'"', b"|", b"\r", b"[", b"{}"]),
)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.sampled_from(sorted(SOUND)), st.lists(damage, min_size=1, max_size=3))
def test_damage_gives_only_our_own_error(read, name, edits):
    data = SOUND[name].encode() if isinstance(SOUND[name], str) else SOUND[name]
    for place, length, replacement in edits:
        start = int(place * len(data))
        data = data[:start] + replacement + data[start + length :]
    try:
        records = read({name: data}).records
    except FormatError as error:
        assert str(error).startswith(name)  # noqa: PT017 - reading what is left is as good
    else:
        assert all(record.source_id and record.text.strip() for record in records)


def test_every_public_hl7_line_is_imported(read):
    for path in [
        *corpus("formats/hl7v2-radiology-oru").glob("*.log"),
        corpus("formats/hl7v2-mdm/MDM-T02-03.hl7"),
    ]:
        imported = "\n".join(record.text for record in read(path).records)
        fields = re.findall(
            r"(?m)^OBX\|[^|]*\|(?:ST|TX|FT)\|[^|]*\|[^|]*\|([^|<]*)", path.read_text("latin-1")
        )
        lines = [line.strip() for field in fields for line in re.split(r"~|\\[^\\]+\\", field)]
        assert lines
        assert [line for line in lines if line not in imported] == []


def test_every_synthea_note_is_imported_whole_with_its_patient(read):
    folder = corpus("formats/fhir-bulk-synthea")
    notes = map(json.loads, (folder / "DocumentReference.000.ndjson").read_text("utf-8").splitlines())
    result = read(*folder.glob("*.ndjson"))
    assert result.texts == {
        n["id"]: base64.b64decode(n["content"][0]["attachment"]["data"]).decode() for n in notes
    }
    assert len(result.texts) == 1215
    assert all("PATIENT" in dict(record.identifiers) for record in result.records)


@pytest.mark.parametrize(
    ("pattern", "reports", "skipped"),
    [
        ("fhir-r4-spec/*.json", 4, 18),
        ("fhir-bulk-small/*.ndjson", 4, 0),
        ("hl7v2-batch/*.hl7", 0, 1),
        ("hl7v2-mdm/*.hl7", 1, 3),
        ("doccano/*/*.[cj]s*", 12, 0),
        ("xlsx-and-utf16/example*", 5, 1),
    ],
)
def test_public_samples(read, pattern, reports, skipped):
    result = read(*corpus("formats").glob(pattern))
    assert (len(result.records), len(result.skipped)) == (reports, skipped)
