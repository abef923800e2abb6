"""What the HL7 and FHIR standards say of times, statuses, character sets and markup. All is synthetic."""

import base64

import pytest

from annotation.formats.record import FHIR_ID, Retraction, Stage
from annotation.formats.reports import ReportFiles
from annotation.formats.sources import Source
from tests.annotation.formats.test_feeds import attachment, bundle, document, message, note

RTF = r"{\rtf1\ansi{\fonttbl{\f0 Arial;}}\f0 Seen with \b Ada\b0 .\par M\'e9ni\'e8re.\par}"


def order(status="F", changed=""):
    return f"OBR|1||A1{'|' * 19}{changed}|||{status}"


def understood(name, content):
    with ReportFiles([Source.from_bytes(name, content.encode())]) as files:
        list(files)
        return files.understood


@pytest.mark.parametrize(
    ("segment", "text"),
    [
        ("OBX|1|TX|R||CTDI 40 | DLP 800. Acute bleed.||||||F", "CTDI 40 | DLP 800. Acute bleed."),
        ("OBX|1|TX|R||a|b||c|d|e|f|g h||||||F|||20240101", "a|b||c|d|e|f|g h"),
        ("OBX|1|ST|R||Size | 4 mm||||||Final", "Size | 4 mm"),
        ("OBX|1|FT|R||Dose 40 || Acute bleed.", "Dose 40 || Acute bleed."),
        ("OBX|1|TX|R||Dose | bleed|||||F", "Dose | bleed"),
        ("OBX|1|TX|R||Bleed.|||A|||F", "Bleed."),
        ("OBX|1|TX|R||Bleed.|||A|||F|||20240101|LAB", "Bleed."),
        ("OBX|1|TX|R||Bleed.||||F", "Bleed."),
        ("OBX|1|ST|R||Trace|mg/dL|0 to 5||||F", "Trace"),
        ("NTE|1||Dose 40 | Acute bleed.", "Dose 40 | Acute bleed."),
        ("NTE|1||Bleed.|RE|7^Stone^Ben", "Bleed."),
    ],
)
def test_a_separator_that_was_not_escaped_loses_no_text(read, segment, text):
    assert read({"a.hl7": message() + segment}).texts == {"A1": text}


@pytest.mark.parametrize(
    ("lines", "text"),
    [
        ([RTF.replace("\\", "\\E\\")], "Seen with Ada.\nMénière."),
        ([RTF[:46], RTF[46:], "Signed."], "Seen with Ada.\nMénière.\nSigned."),
        (["<html><p>No<br>bleed", "by Dr&nbsp;Stone</p></html>"], "No\nbleed by Dr Stone"),
        (["<b>Sodium</b> <LLN, age >60", "No bleed."], "Sodium <LLN, age >60\nNo bleed."),
        (["a<b and c>d, <5 mm"], "a<b and c>d, <5 mm"),
    ],
)
def test_markup_in_a_text_field_becomes_plain_text(read, lines, text):
    assert read({"a.hl7": message(*lines)}).texts == {"A1": text}


@pytest.mark.parametrize(
    "value",
    [
        f"^application^rtf^Base64^{base64.b64encode(RTF.encode()).decode()}",
        f"^TEXT^RTF^Hex^{RTF.encode().hex()}",
        "^text^html^A^Seen with Ada.<br/>M&eacute;ni&egrave;re.",
    ],
)
def test_an_encapsulated_text_is_read(read, value):
    assert read({"a.hl7": f"{message()}OBX|1|ED|R||{value}||||||F"}).texts == {
        "A1": "Seen with Ada.\nMénière."
    }


def in_character_set(text, named, encoding, number):
    raw = message(text, order=f"OBR|1||A{number}").replace("|2.5\r", f"|2.5||||||{named}\r")
    return raw.encode(encoding)


def test_each_message_is_decoded_as_it_says(read):
    cases = [
        ("łagodny obrzęk", "8859/2", "iso8859_2"),
        ("Кровоизлияние", "8859/5", "iso8859_5"),
        ("Ménière", "UNICODE UTF-8", "utf_8"),
        ("“Ménière”", "8859/1", "cp1252"),
        ("converted: łagodny", "8859/2", "utf_8"),
        ("unnamed: Ménière", "", "cp1252"),
        ("成功會診", "BIG-5", "big5"),
        ("脑出血亅", "GB 18030-2000", "gb18030"),
        ("脳出血", "~ISO IR87", "iso2022_jp"),
    ]
    feed = b"".join(in_character_set(*case, number) for number, case in enumerate(cases))
    assert list(read({"a.hl7": feed}).texts.values()) == [text for text, _, _ in cases]
    assert read({"a.hl7": in_character_set("\\XB3\\", "8859/2", "ascii", 1)}).texts == {"A1": "ł"}
    mislabelled = in_character_set("łagodny", "8859/1", "cp1250", 1)
    assert read({"a.hl7": mislabelled}, encoding="cp1250").texts == {"A1": "łagodny"}


def test_notes_on_the_order_and_its_lines_are_kept_and_the_rest_is_named(read):
    feed = message("FINDINGS: see comment.", order="NTE|1||Lives alone.\rOBR|1||A1\rNTE|1||Portable.") + (
        "NTE|1||IMPRESSION: Bleed.\rOBX|2|NM|||800\rOBX|3|ED|||^AP^PDF^Base64^JVBE\r"
        "OBX|4|TX|||Wrong side.||||||D\rNTE|1||Left.\rZDS|1.2.3\r"
    )
    assert read({"a.hl7": feed}).texts == {"A1": "Portable.\nFINDINGS: see comment.\nIMPRESSION: Bleed."}
    assert understood("a.hl7", feed).left_out == {
        "NTE segments after PID": 1,
        "OBX segments of type NM": 1,
        "OBX attachments of type PDF": 1,
        "OBX segments marked as deleted or wrong": 1,
        "NTE segments after a deleted OBX": 1,
        "ZDS segments": 1,
    }


@pytest.mark.parametrize(
    ("older", "newer"),
    [
        ({"sent": "20241103015000-0400"}, {"sent": "20241103011000-0500"}),
        ({"sent": "20240102003000+0100"}, {"sent": "20240101234500+0000"}),
        ({"sent": "20240101120000.1"}, {"sent": "20240101120000.25"}),
        (
            {"order": order(changed="202401011200")},
            {"order": order(changed="202401011300"), "sent": "202401"},
        ),
        ({"order": order("A"), "status": "P", "sent": "2025"}, {"order": order()}),
        ({"order": order("M"), "sent": "2025"}, {"order": order()}),
        ({"order": order()}, {"order": order("A"), "status": "C"}),
        ({"order": order()}, {"order": order("C"), "sent": ""}),
    ],
)
def test_the_standing_result_is_found_in_either_order(read, older, newer):
    old, new = message("old", **older), message("new", **newer)
    assert read({"a.hl7": old + new}).texts == read({"a.hl7": new + old}).texts == {"A1": "new"}


def test_newer_spellings_of_ids_and_escapes(read):
    feed = document("grade \\P\\2", event="T02", own="^^4525100") + document(
        "more", event="T06", own="^^4525101", parent="^^4525100"
    )
    records = read({"a.hl7": feed.replace("^~\\&|", "^~\\&#|")}).records
    assert [(record.source_id, record.text) for record in records] == [
        ("4525100", "grade #2"),
        ("4525100", "more"),
    ]


def test_a_chain_is_followed_in_any_order_and_across_files(read):
    files = {
        "a.hl7": document("third", event="T10", own="C", parent="B")
        + document("first", event="T04", own="A"),
        "b.hl7": document("second", event="T10", own="B", parent="A") + document(event="T11", own="A"),
    }
    result = read(files)
    assert [(r.source_id, r.text, r.lineage) for r in result.records] == [("A", "third", ("A", "B", "C"))]
    assert not any(isinstance(item, Retraction) for item in result.items)


def test_an_addendum_goes_with_its_cancelled_report(read):
    feed = document("x", event="T06", own="X", parent="A") + document(event="T11", own="A")
    assert read({"a.hl7": feed}).records == []


def report(text, **fields):
    return {"resourceType": "DiagnosticReport", "id": "1", "presentedForm": [attachment(text)], **fields}


@pytest.mark.parametrize(
    ("older", "newer"),
    [
        ({"issued": "2024-03-01T15:00:00Z"}, {"issued": "2024-03-01T11:00:00-05:00"}),
        ({"issued": "2024-03-01T15:00:00Z"}, {"status": "corrected"}),
        (
            {"meta": {"lastUpdated": "2024-03-01T15:00:00.5Z"}},
            {"meta": {"lastUpdated": "2024-03-01T15:00:01Z"}},
        ),
        ({"status": "partial", "issued": "2025-01-01T00:00:00Z"}, {"issued": "2024-01-01T00:00:00Z"}),
    ],
)
def test_the_standing_fhir_report_is_found_in_either_order(read, older, newer):
    both = [report("old", **older), report("new", **newer)]
    assert (
        read({"a.json": bundle(*both)}).texts == read({"a.json": bundle(*both[::-1])}).texts == {"1": "new"}
    )


def test_a_cancelled_fhir_report_is_a_retraction(read):
    result = read(
        {"a.json": bundle(report("x", status="cancelled"), report("x", issued="2024-03-01T15:00:00Z"))}
    )
    assert (result.records, type(result.items[0])) == ([], Retraction)


def test_fhir_attachments_of_every_readable_kind(read):
    binary = {"resourceType": "Binary", "id": "b", **attachment("<p>binary</p>", "text/html")}
    polish = {
        "contentType": 'text/plain; charset="ISO-8859-2"',
        "data": base64.b64encode(b"\xb3agodny").decode(),
    }
    content = bundle(
        binary,
        note("1", {"url": "Binary/b"}),
        note("2", {"url": "urn:uuid:u0"}),
        note("3", {"url": "#b"}, contained=[binary]),
        note("4", attachment("<p>xhtml</p>", "application/xhtml")),
        note("5", attachment(RTF, "text/rtf"), attachment("Seen with Ada.<p>Ménière.", "text/html")),
        note("6", polish, attachment("%PDF", "application/pdf"), {"url": "Binary/absent"}),
        {"resourceType": "Observation"},
    )
    texts = ["binary", "binary", "binary", "xhtml", "Seen with Ada.\nMénière.", "łagodny"]
    assert list(read({"a.json": content}).texts.values()) == texts
    assert understood("a.json", content).left_out == {
        "attachments of type PDF": 1,
        "attachments that are only a URL": 1,
        "Observation resources": 1,
    }


def test_a_fhir_document_may_be_related_by_address_or_identifier(read):
    content = bundle(
        note("a", attachment("first"), masterIdentifier={"value": "doc-1"}),
        note(
            "b",
            attachment("2"),
            relatesTo=[{"code": "replaces", "target": {"identifier": {"value": "doc-1"}}}],
        ),
        note(
            "c", attachment("third"), relatesTo=[{"code": "replaces", "target": {"reference": "urn:uuid:u1"}}]
        ),
    )
    (record,) = read({"a.json": content}).records
    assert (record.text, record.lineage, record.stage) == ("third", ("a", "b", "c"), Stage.CORRECTED)


MRN = {"type": {"coding": [{"code": "MR"}]}, "system": "urn:oid:1.2", "value": "0042"}
SSN = {"system": "http://hl7.org/fhir/sid/us-ssn", "value": "999-11-2222"}


@pytest.mark.parametrize(
    ("subject", "identifiers", "numbers"),
    [
        ({"reference": "Patient/p"}, [SSN, {"value": "7"}, MRN], [("p", FHIR_ID), ("0042", "&1.2")]),
        ({"reference": "Patient/p"}, [SSN, {"value": "0042"}], [("p", FHIR_ID), ("0042", "&")]),
        ({"reference": "Patient/q", "identifier": MRN}, [], [("q", FHIR_ID), ("0042", "&1.2")]),
        ({"reference": "#p"}, [MRN], [("0042", "&1.2")]),
        ({"reference": "Patient?identifier=urn:oid:1.2|0042"}, [], [("0042", "&1.2")]),
    ],
)
def test_a_fhir_patient_is_known_by_record_number(read, subject, identifiers, numbers):
    patient = {"resourceType": "Patient", "id": "p", "identifier": identifiers}
    (record,) = read({"a.json": bundle(patient, report("x", subject=subject, contained=[patient]))}).records
    assert list(record.patient_numbers) == numbers
