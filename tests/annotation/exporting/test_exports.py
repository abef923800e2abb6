import csv
import io
import json

import pytest
from django.core.management import CommandError, call_command

from annotation.models import AuditEvent, Exposure, Report, SuggestionSource
from annotation.reading import suggestions
from annotation.reading.finals import settle
from tests.harness.cast import command, locked


def get(cast, path, user=None):
    return cast.api(user or cast.analyst).get(cast.api_url(path))


def lines(cast, query="", user=None):
    reply = get(cast, f"export.jsonl?{query}", user)
    assert reply.status_code == 200, reply.data
    return [json.loads(line) for line in reply.getvalue().decode().splitlines()]


def rows(cast, query=""):
    return list(csv.DictReader(io.StringIO(get(cast, f"export.csv?{query}").getvalue().decode(), newline="")))


def names(found):
    return [line["text"].split()[1] for line in found]


def hide(cast, report):
    Report.objects.filter(pk=report.pk).update(hidden=True)
    with locked(cast.study):
        settle(cast.study, [report.pk])


def test_a_line_has_the_labels_their_sources_and_each_reading(corpus):
    line = lines(corpus)[1]
    for reading in line["annotations"]:
        assert reading.pop("seconds") >= 0
    conditions = {"assisted": False, "round": 1, "round_kind": "first", "text_version": 1}
    conditions |= {"guideline_version": 1, "unsure": False}
    assert line == {
        "id": corpus.ruled.public_id,
        "patient": corpus.ruled.patient.public_id,
        "split": "test",
        "text": "The ruled scan, “café” 🧠.\nNo shift.",
        "text_version": 1,
        "labels": corpus.answers(bleed="1"),
        "label_sources": dict.fromkeys(corpus.study.scheme, "agreed") | {"bleed": "adjudicated"},
        "annotations": [
            {"annotator": "ann", "answers": corpus.answers(bleed="1"), **conditions},
            {"annotator": "bob", "answers": corpus.answers(bleed="0"), **conditions},
        ],
    }


@pytest.mark.parametrize(
    ("query", "expected"),
    {
        "": "agreed ruled partial",
        "complete=true": "agreed ruled",
        "all=true": "agreed ruled partial unread",
        "split=test&split=dev&all=true": "ruled unread",
        "label=bleed=2&label=bleed=1": "agreed ruled",
        "label=Bleed=new or worse&label=stroke=0": "agreed",
        "label=bleed=2&label=stroke=1": "",
        "label_source=adjudicated": "ruled",
        "label=stroke=0&label_source=adjudicated": "",
    }.items(),
)
def test_filters(corpus, query, expected):
    assert names(lines(corpus, query)) == expected.split()


def test_a_batch_is_named_by_number_or_by_a_name_of_its_own(corpus):
    batch = corpus.ruled.batch_items.get().batch
    assert names(lines(corpus, f"batch={batch.pk}")) == ["ruled"]
    assert "Several batches have that name" in get(corpus, "export.csv?batch=Import").data["detail"]
    corpus.study.batches.filter(pk=batch.pk).update(name="Pilot")
    assert names(lines(corpus, "batch=Pilot")) == ["ruled"]


def test_a_bad_option_is_refused_by_name(cast):
    for query, said in {
        "split=tset": "train, dev, test",
        "label=bleed": "The labels of “Acute intracranial bleed” are: 0, 1, 2.",
        "label=blood=1": "” (severity), “Acute intracranial bleed” (bleed)",
        "label=bleed=7": "The labels of “Acute intracranial bleed”",
        "label_source=guess": "agreed, adjudicated",
        "batch=9": "no such batch",
        "metadata=ward": "year, icd_codes",
        "all=true&complete=true": "not both",
        "txet=false": "The only options are",
        "text=perhaps": "text: Must be a valid boolean",
    }.items():
        reply = get(cast, f"export.jsonl?{query}")
        assert (reply.status_code, said in reply.data["detail"]) == (400, True), query


def test_what_is_left_out_is_counted_at_every_door(corpus):
    hide(corpus, corpus.agreed)
    reply = get(corpus, "export.jsonl?split=train&split=dev")
    assert b"agreed scan" not in reply.getvalue()
    assert reply["Overread-Reports"] == "1"
    assert reply["Overread-Left-Out"] == "filtered=1, excluded=1, hidden=1, unlabelled=1"
    event = AuditEvent.objects.get(event="corpus.exported")
    assert (event.actor, event.details["reports"], event.details["hidden"]) == (corpus.analyst, 1, 1)

    said = "Left out: 1 excluded from the study, 1 hidden for a reported leak, 1 still short of final labels."
    notes = io.StringIO()
    call_command("export", "head-ct", stdout=io.StringIO(), stderr=notes)
    assert notes.getvalue() == f"Exported 2 reports. {said}\n"
    assert said in corpus.browser(corpus.analyst).get(corpus.url("exports/")).text


def test_the_command_the_api_and_the_page_give_the_same_bytes(corpus, tmp_path):
    for suffix, boxes in ("jsonl", {"answers": "on"}), ("csv", {}):
        by_rest = get(corpus, f"export.{suffix}").getvalue()
        assert command("export", "head-ct", "--format", suffix).encode() == by_rest
        command("export", "head-ct", "--output", tmp_path / f"out.{suffix}")
        assert (tmp_path / f"out.{suffix}").read_bytes() == by_rest
        choices = {"scope": "labelled", "format": suffix, "text": "on", **boxes}
        assert corpus.browser(corpus.lead).post(corpus.url("exports/"), choices).getvalue() == by_rest


def test_the_command_says_why_it_cannot_write(cast, tmp_path):
    with pytest.raises(CommandError, match="Name a file for it with --output"):
        command("export", "head-ct", "--format", "xlsx")
    for path in tmp_path, tmp_path / "absent" / "out.csv":
        with pytest.raises(CommandError, match="cannot be written"):
            command("export", "head-ct", "--output", path)


def test_a_table_has_a_row_per_report_or_per_reading(corpus):
    final = rows(corpus, "metadata=site&metadata=year&metadata=icd_codes")
    assert [(row["bleed"], row["label_sources.bleed"]) for row in final] == [
        ("2", "agreed"),
        ("1", "adjudicated"),
        ("", ""),
    ]
    assert [final[0][f"metadata.{name}"] for name in ("Site", "year", "icd_codes")] == [
        "North",
        "2021",
        "I60.9 R41",
    ]
    readings = rows(corpus, "answers=true&split=test")
    assert [(r["annotator"], r["bleed"]) for r in readings] == [("ann", "1"), ("bob", "0"), ("final", "1")]


def test_identifiers_and_notes_stay_in_unless_a_lead_asks(corpus):
    for suffix in "jsonl", "csv":
        body = get(corpus, f"export.{suffix}?all=true&answers=true").getvalue().decode()
        assert [secret for secret in ("-00012", "000451", "Quill", "North") if secret in body] == []
        assert "scan" not in get(corpus, f"export.{suffix}?text=false").getvalue().decode()
    assert get(corpus, "export.jsonl?source_ids=true").status_code == 403
    assert lines(corpus, "source_ids=true", corpus.lead)[0]["source_id"] == "agreed-00012"
    assert AuditEvent.objects.filter(event="corpus.exported").latest("pk").details["source_ids"] is True


def test_the_crosswalk_gives_true_ids_and_dates_and_no_text(corpus):
    reply = corpus.browser(corpus.lead).post(corpus.url("exports/crosswalk/"))
    table = list(csv.DictReader(io.StringIO(reply.getvalue().decode())))
    assert table[0] == {
        "id": corpus.agreed.public_id,
        "patient": corpus.agreed.patient.public_id,
        "source_id": "agreed-00012",
        "source_patient": "000451",
        "date": "2021-03-04",
        "other_ids": "ACC-77001",
    }
    assert len(table) == 5
    assert AuditEvent.objects.get(event="crosswalk.exported").actor == corpus.lead
    assert json.loads(command("export", "head-ct", "--crosswalk").splitlines()[0]) == table[0]


def test_a_lead_who_also_reads_is_warned_and_then_barred(ams):
    both = ams.join("both", "lead", "annotator")
    [report] = ams.add_reports(1)
    ams.read(ams.ann, ams="1")
    assert lines(ams, user=both) == []
    for path in "export.jsonl?all=true", "export.csv?all=true", f"reports/{report.public_id}/":
        assert get(ams, path, both).status_code == 409
    choices = {"scope": "all", "format": "csv"}
    assert ams.browser(both).post(ams.url("exports/"), choices).status_code == 409
    assert not Exposure.objects.exists()

    assert lines(ams, "all=true&unblind=true", both)[0]["annotations"][0]["answers"] == {"ams": "1"}
    assert ams.claim(both) is None


def test_an_answer_that_arrives_during_the_download_counts_as_seen(ams):
    both = ams.join("both", "lead", "annotator")
    ams.add_reports(1)
    reply = get(ams, "export.jsonl?all=true", both)
    ams.read(ams.ann, ams="1")
    assert json.loads(reply.getvalue())["annotations"]
    assert ams.claim(both) is None


def test_a_correction_made_after_unblinding_keeps_the_blind_answer(ams):
    both = ams.join("both", "lead", "annotator")
    ams.add_reports(1)
    annotation = ams.read(both, ams="0")
    ams.read(ams.bob, ams="1")
    lines(ams, "all=true", both)
    ams.correct(annotation, ams="1")
    corrected, other = lines(ams)[0]["annotations"]
    assert (corrected["answers"], corrected["blind_answers"]) == ({"ams": "1"}, {"ams": "0"})
    assert "blind_answers" not in other


def test_the_corpus_is_read_a_chunk_at_a_time(ams, monkeypatch, django_assert_max_num_queries):
    monkeypatch.setattr("annotation.exporting.selection.CHUNK", 10)
    reports = ams.add_reports(25, queue=False)
    chunks = iter(get(ams, "export.jsonl?all=true").streaming_content)
    with django_assert_max_num_queries(7):
        first = next(chunks)
    assert first.count(b"\n") == 10
    found = [json.loads(line)["id"] for line in b"".join([first, *chunks]).splitlines()]
    assert found == [report.public_id for report in reports]


def test_one_report_comes_with_its_suggestions_and_never_a_leaking_text(corpus):
    path = f"reports/{corpus.agreed.public_id}/"
    assert get(corpus, path).json() == {**lines(corpus)[0], "state": "final", "suggestions": None}
    source = SuggestionSource.objects.create(study=corpus.study, name="v1")
    suggested = {
        "label": "2",
        "probabilities": {"2": 1.0},
        "attention": [{"start": 0, "end": 3, "weight": 1}],
    }
    suggestions.store(source, {corpus.agreed.text_versions.get().pk: {"bleed": suggested}})
    suggestions.activate(source)
    assert get(corpus, path).json()["suggestions"] == {"bleed": {**suggested, "source": "v1"}}

    hide(corpus, corpus.agreed)
    hidden = get(corpus, path).json()
    assert (hidden["text"], hidden["suggestions"], hidden["labels"]["bleed"]) == (None, None, "2")
    assert get(corpus, "reports/rnothing/").status_code == 404
