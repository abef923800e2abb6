"""HL7 and FHIR across several imports: chains of documents, and patients' numbers. All is synthetic."""

import pytest

from annotation.core.errors import Invalid
from annotation.core.permissions import OPERATOR
from annotation.governance.withdrawal import preview_withdrawal, withdraw_patient
from annotation.importing import reports as importing
from annotation.importing.undo import undo
from annotation.models import Original, PatientAlias
from annotation.models.imports import seal
from tests.annotation.formats.test_feeds import attachment, bundle, message, note
from tests.harness.cast import Cast, run_jobs
from tests.harness.corpora import corpus


@pytest.fixture
def cast(db):
    return Cast("ams", deidentify=False)


def standing(cast):
    current = cast.study.reports.filter(excluded=False, text_versions__current=True).order_by("pk")
    return list(current.values_list("text_versions__text", flat=True))


def withdraw(cast, number, **site):
    return withdraw_patient(actor=OPERATOR, study=cast.study, kind="source_patient", given=number, **site)


def hl7_chain(steps):
    events = {"new": "T02", "edit": "T08", "add": "T06", "replace": "T10", "cancel": "T11"}
    for hour, (verb, own, parent, text) in enumerate(steps):
        order = f"TXA|1|DS||||||||||{own}|{parent}"
        yield message(
            *[text] * bool(text), event=f"MDM^{events[verb]}", order=order, sent=f"20240101{hour:02}00"
        )


def fhir_chain(steps):
    links = {}
    for hour, (verb, own, parent, text) in enumerate(steps):
        if code := {"add": "appends", "replace": "replaces"}.get(verb):
            links[own] = [{"code": code, "target": {"reference": f"DocumentReference/{parent}"}}]
        yield note(
            own,
            attachment(text),
            status="entered-in-error" if verb == "cancel" else "current",
            relatesTo=links.get(own, []),
            meta={"lastUpdated": f"2024-01-01T{hour:02}:00:00Z"},
        )


CHAINS = {
    "new A - one; replace B A two; replace C B three": ["three"],
    "new A - one; replace B A two; edit B - three": ["three"],
    "new A - one; replace B A one; replace C B two": ["two"],
    "new A - one; replace B A two; replace C B one": ["one"],
    "new A - one; edit A - two; edit A - one": ["one"],
    "new A - one; replace B A two; cancel B - ": [],
    "new A - one; replace B A two; cancel A - ": ["two"],
    "new A - one; add X A more; cancel X - ": ["one"],
    "new A - one; add X A more; add Y A most; edit Y - less": ["one\n\nmore\n\nless"],
    "new A - one; add X A more; add Y A most; cancel X - ": ["one\n\nmost"],
    "new A - one; add X A more; replace Y X less": ["one\n\nless"],
    "new A - one; add X A more; edit A - two": ["two\n\nmore"],
    "new A - one; replace B A two; add X B more": ["two\n\nmore"],
    "add X A more; new A - one": ["one\n\nmore"],
    "add X A more; cancel X - ": [],
    "new A - one; add X A more; cancel A - ": [],
}


@pytest.mark.parametrize("standard", ["hl7", "json"])
def test_a_chain_ends_the_same_wherever_the_imports_divide_it(cast, run, standard):
    chain, join = (hl7_chain, "".join) if standard == "hl7" else (fhir_chain, lambda items: bundle(*items))
    scripts = [[step.split(" ") for step in script.split("; ")] for script in CHAINS]
    for number, days in enumerate([[(0, 4)], [(0, 2), (2, 4)], [(0, 1), (1, 2), (2, 3), (3, 4)]]):
        chains = [
            list(
                chain(
                    (verb, f"{own}{n}", f"{of}{n}" * (of != "-"), text and f"{text} {n}")
                    for verb, own, of, text in steps
                )
            )
            for n, steps in enumerate(scripts)
        ]
        files = [join([item for items in chains for item in items[start:end]]) for start, end in days]
        study = Cast("ams", slug=f"days-{number}", deidentify=False)
        wanted = [
            "\n\n".join(f"{part} {n}" for part in text.split("\n\n"))
            for n, texts in enumerate(CHAINS.values())
            for text in texts
        ]
        for content in files:
            run(study, content, name=f"a.{standard}")
        assert sorted(standing(study)) == sorted(wanted)
        # Importing the old files again changes nothing.
        for content in files[:2]:
            assert run(study, content, name=f"a.{standard}").keys() <= {"unchanged", "skipped"}
        assert sorted(standing(study)) == sorted(wanted)


def test_an_older_version_that_is_imported_later_does_not_stand(cast, run):
    run(cast, message("new", status="C", sent="20241103011000-0500"), name="a.hl7")
    assert run(cast, message("old", sent="20241103015000-0400"), name="a.hl7") == {"skipped": 1}
    one, two, three = hl7_chain(
        [("new", "A", "", "1"), ("replace", "B", "A", "2"), ("replace", "C", "B", "3")]
    )
    run(cast, three, name="a.hl7")
    assert run(cast, one + two, name="a.hl7") == {"skipped": 2}
    assert standing(cast) == ["new", "3"]


def test_an_addendum_that_cannot_be_taken_out_excludes_its_report(cast, run):
    *first, cancelled = hl7_chain([("new", "A", "", "1"), ("add", "X", "A", "2"), ("cancel", "X", "", "")])
    run(cast, "".join(first), name="a.hl7")
    Original.objects.update(sealed=None)
    assert (run(cast, cancelled, name="a.hl7"), standing(cast)) == ({"skipped": 1}, [])


def result(accession, number):
    return message(f"Text {accession}", order=f"OBR|1||{accession}").replace("V9^^^H^VN~0042^^^H^MR", number)


@pytest.mark.parametrize("planned_ahead", [False, True])
def test_one_number_from_two_authorities_is_two_patients(cast, run, monkeypatch, planned_ahead):
    if planned_ahead:
        monkeypatch.setattr(importing, "CHUNK_ROWS", 1)
        monkeypatch.setattr(importing.Workers, "__enter__", lambda self: setattr(self, "ahead", 3) or self)
    run(cast, result("A1", "777^^^EAST^MR") + result("A2", "777^^^WEST^MR"), name="a.hl7")
    run(cast, result("A3", "777^^^west&1.2&ISO^MR") + result("A4", "9^^^EAST^MR~777^^^EAST^MR"), name="a.hl7")
    east, west, third, fourth = cast.study.reports.order_by("pk").values_list("patient", flat=True)
    assert east == fourth != west == third
    assert run(cast, "id,mrn,text\nA5,777,Whose?\nA1,777,Text A1") == {"skipped": 1, "unchanged": 1}
    with pytest.raises(Invalid, match=r"different assigning authorities \(EAST, WEST"):
        withdraw(cast, "777")
    assert withdraw(cast, "9").reports == 2
    later = result("A6", "777^^^EAST^MR") + result("A7", "777^^^WEST^MR")
    assert run(cast, later, name="a.hl7") == {"skipped": 1, "created": 1}
    assert standing(cast) == ["Text A2", "Text A3", "Text A7"]


def fhir(key, patient="eXyZ", number="000451", **fields):
    identifier = [{"type": {"coding": [{"code": "MR"}]}, "system": "urn:oid:1.2", "value": number}]
    person = {"resourceType": "Patient", "id": patient, "identifier": identifier, "name": [{"family": "Doe"}]}
    document = note(key, attachment(f"Text {key}"), subject={"reference": f"Patient/{patient}"}, **fields)
    return bundle(*[person] * bool(number), document)


@pytest.mark.parametrize("step", [1, -1])
def test_a_fhir_patient_is_the_one_with_that_record_number_in_a_table(cast, run, step):
    for name, content in [("a.json", fhir("f1")), ("a.csv", "id,mrn,text\nc1,000451,Text c1")][::step]:
        run(cast, content, name=name)
    run(cast, fhir("f2", number=""), name="a.json")
    assert cast.study.patients.count() == 1
    assert withdraw(cast, "000451").reports == 3
    assert "created" not in run(cast, fhir("f3", number=""), name="a.json")


def test_a_fhir_id_is_not_another_patients_record_number(cast, run):
    run(cast, "id,mrn,text\nc1,12,Text c1")
    run(cast, fhir("f1", patient="12"), name="a.json")
    run(cast, fhir("f2", patient="13", number="000452"), name="a.json")
    run(cast, "id,mrn,text\nc2,13,Text c2")
    assert cast.study.patients.count() == 4
    withdraw(cast, "12")
    assert standing(cast) == ["Text f1", "Text f2", "Text c2"]


def test_a_number_withdrawn_beforehand_keeps_the_fhir_patient_out(cast, run):
    withdraw(cast, "000451")
    run(cast, fhir("f1"), name="a.json")
    run(cast, fhir("f2", number=""), name="a.json")
    assert standing(cast) == []


def as_version_1_left_it():
    PatientAlias.objects.all().delete()
    for original in Original.objects.all():
        original.sealed = seal({key: value for key, value in original.unseal().items() if key != "parts"})
        original.save()


@pytest.mark.parametrize("imported_again", [False, True])
def test_a_fhir_patient_of_an_older_study_is_withdrawn_by_record_number(cast, run, imported_again):
    run(cast, fhir("f1"), name="a.json")
    run(cast, fhir("f2", "other", "000452", identifier=[{"value": "000451"}, {"value": "88"}]), name="a.json")
    as_version_1_left_it()
    run(cast, "id,mrn,text\nc1,000451,Text c1")
    if imported_again:
        assert run(cast, fhir("f1"), name="a.json") == {"unchanged": 1, "skipped": 1}
    with pytest.raises(Invalid, match="it came with the FHIR report"):
        preview_withdrawal(actor=OPERATOR, study=cast.study, kind="source_patient", given="88")
    assert withdraw(cast, "000451").reports == 2
    assert "created" not in run(cast, fhir("f3"), name="a.json")
    assert standing(cast) == ["Text f2"]


def test_an_older_study_learns_its_chains_when_its_files_are_imported_again(cast, run):
    steps = [
        ("new", "A", "", "1"),
        ("replace", "B", "A", "2"),
        ("add", "X", "B", "more"),
        ("cancel", "X", "", ""),
    ]
    *first, cancelled = hl7_chain(steps)
    run(cast, "".join(first), name="a.hl7")
    as_version_1_left_it()
    cast.study.document_aliases.all().delete()
    assert run(cast, "".join(first), name="a.hl7") == {"unchanged": 2, "skipped": 1}
    assert (run(cast, cancelled, name="a.hl7"), standing(cast)) == ({"updated": 1}, ["2"])


def test_the_field_samples_give_their_right_values(db, run):
    cast, folder = Cast("ams"), corpus("field")
    for path in sorted([*folder.glob("*.hl7"), *folder.glob("fhir-*.json")]):
        # Several of them share one accession number.
        content = path.read_bytes().replace(b"|F1|", f"|{path.stem}|".encode())
        run(cast, content, name=path.name)
    *others, html, latin, pipe, rtf = texts = standing(cast)
    assert pipe == "CTDI 40 | DLP 800. Acute subdural hematoma."
    assert Original.objects.get(text_versions__text=latin).unseal()["text"].endswith("mózgu, łagodny")
    assert not any(leak in "".join(texts) for leak in ("Quill", "Jane", "\\par", "<p>"))
    assert html.startswith("FINDINGS:\nNo bleed")
    assert rtf.startswith("No bleed.\nSigned by")
    assert {text for text in others if "Seen with" not in text} == {
        "FINDINGS: see comment.\nIMPRESSION: New subdural hemorrhage.",
        *("NEW corrected: bleed present", "third component id", "grade #2 lesion", "complete final"),
        *("patient of hospital A", "patient of hospital B", "base note", "base two\n\naddendum edited"),
        *("version C", "NEW corrected", "binary note", "g C", "Lungs are clear."),
    }
    with pytest.raises(Invalid, match="HOSPA, HOSPB"):
        withdraw(cast, "777777")
    assert withdraw(cast, "000451").reports == 4


def test_undoing_an_import_takes_back_its_replacement_and_its_cancellation(cast, run):
    steps = [
        ("new", "A", "", "1"),
        ("add", "X", "A", "more"),
        ("replace", "B", "A", "2"),
        ("cancel", "X", "", ""),
    ]
    messages = list(hl7_chain(steps))
    run(cast, "".join(messages[:2]), name="a.hl7")
    run(cast, "".join(messages[2:]), name="b.hl7")
    undo(actor=OPERATOR, study=cast.study, import_=cast.study.imports.latest("pk"))
    run_jobs()
    assert standing(cast) == ["1\n\nmore"]
    run(cast, "".join(messages[2:]), name="b.hl7")
    assert standing(cast) == ["2"]
