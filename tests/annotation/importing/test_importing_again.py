"""Importing a file a second time, and undoing an import."""

from importlib import import_module
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.core.management import CommandError
from django.db import connection

from annotation.core.errors import Conflict
from annotation.deid_review.sections import choose_sections
from annotation.deid_review.settings import update_deid_settings
from annotation.deid_review.text_versions import refresh_texts
from annotation.formats.record import Record
from annotation.importing import undo
from annotation.importing.queries import answered_before_correction
from annotation.importing.reports import add_reports
from annotation.models import Original, TextVersion
from annotation.models.imports import seal
from annotation.reading.retiring import read_again
from tests.harness.cast import run_jobs

ODD = "key,story,who\nK1,Alert.,P1\nK2,Drowsy.,P1\n"
MAPPING = ["--id", "key", "--text", "story", "--patient", "who"]
KIN = "id,text,kin\n1,The lamp fell on tansy today.,Tansy\n2,Calm.,Ada\n"


def ask_to_undo(cast):
    undo.undo(actor=cast.lead, study=cast.study, import_=cast.study.imports.latest("pk"))


def test_a_mapping_is_remembered_for_the_same_columns_and_for_more(ams, run):
    run(ams, ODD, *MAPPING)
    assert run(ams, ODD) == {"unchanged": 2}
    assert "chosen for an earlier import" in run.understood["notes"][0]
    assert run(ams, "who,age,story,key\nP1,70,Calm.,K3\n") == {"created": 1}
    assert run.understood["columns"] == {"id": ["key"], "text": ["story"], "patient": ["who"]}
    assert (run.understood["unused_columns"], ams.study.patients.count()) == (["age"], 1)


def test_the_mapping_of_an_undone_import_is_forgotten(ams, run):
    run(ams, ODD, *MAPPING)
    ask_to_undo(ams)
    run_jobs()
    with pytest.raises(CommandError, match="--text"):
        run(ams, ODD)


def test_a_mapping_chosen_on_the_page_of_release_1_is_remembered(ams, run):
    run(ams, ODD, *MAPPING)
    chosen = {"id": "Key", "text": ["Story"], "patient": "Who", "complete": True}
    ams.study.imports.update(
        sealed_details=seal({"files": ["a.csv"], "formats": ["Table"], "choices": chosen})
    )
    assert run(ams, ODD) == {"unchanged": 2}


def test_a_question_stops_the_command_and_is_asked_once(ams, run):
    content = "id,case,text\n1,C7,Alert.\n2,C7,Calm.\n"
    with pytest.raises(CommandError, match='--patient "case", or --ignore "case"'):
        run(ams, content)
    assert run(ams, content, "--ignore", "case") == {"created": 2}
    assert run(ams, content) == {"unchanged": 2}


def test_a_name_column_that_was_forgotten_removes_its_names_for_good(ams, run, served):
    run(ams, KIN)
    assert served(ams)[0] == "The lamp fell on tansy today."
    names = ["--identifying", "kin=patient"]
    assert run(ams, KIN, *names, "--dry-run") == run(ams, KIN, *names) == {"updated": 1, "unchanged": 1}
    assert run(ams, KIN, *names) == {"unchanged": 2}
    refresh_texts(actor=ams.lead, study=ams.study)
    run_jobs()
    assert served(ams) == ["The lamp fell on [PATIENT] today.", "Calm."]
    assert not TextVersion.objects.filter(text__contains="tansy").exists()


def test_a_forgotten_name_leaves_a_purged_report_too(ams, run, served):
    run(ams, KIN)
    Original.objects.update(sealed=None)
    assert run(ams, KIN, "--identifying", "kin=patient") == {"updated": 1, "unchanged": 1}
    assert served(ams)[0] == "The lamp fell on [PATIENT] today."


def test_a_forgotten_name_leaves_the_text_from_before_a_correction(ams, run):
    run(ams, "id,text\n1,The lamp fell on tansy today.\n")
    ams.read(ams.ann)
    run(ams, "id,text\n1,The lamp fell.\n")
    assert run(ams, "id,text,kin\n1,The lamp fell.,Tansy\n", "--identifying", "kin") == {"updated": 1}
    assert ams.claim(ams.bob).text_version.text == "The lamp fell."


def test_undo_restores_what_a_correction_overwrote(ams, run):
    options = ["--date", "day", "--icd", "dx", "--metadata", "ward", "--metadata", "bed"]
    run(ams, "id,text,day,dx,ward,bed\n1,Alert.,2020-01-01,R41,North,\n2,Calm.,,,,\n", *options)
    described = ams.study.reports.order_by("pk").values_list("year", "icd_codes", "metadata")
    before = list(described)
    assert run(ams, "id,text,day,dx,ward,bed\n1,Dazed.,2021-01-01,I10,South,4\n2,Calm.,,I10,East,\n") == {
        "updated": 2
    }
    ask_to_undo(ams)
    run_jobs()
    assert list(described.all()) == before


def test_undo_serves_the_earlier_text_under_todays_settings(ams, run, served):
    run(ams, "id,text\n1,HPI: Drowsy on the zorblat. PLAN: Admit.\n")
    run(ams, "id,text\n1,HPI: Alert. PLAN: Home.\n2,HPI: Calm. PLAN: Home.\n")
    update_deid_settings(actor=ams.lead, study=ams.study, always=["zorblat"])
    choose_sections(actor=ams.lead, study=ams.study, sections=["hpi"])
    run_jobs()
    ask_to_undo(ams)
    run_jobs()
    assert served(ams) == [ams.claim(ams.ann).text_version.text] == ["HPI: Drowsy on the [OTHER]."]


def test_undo_takes_its_reports_out_of_the_queue_at_once(ams, run):
    run(ams, "id,text\n1,Alert.\n2,Calm.\n")
    held = ams.claim(ams.ann)
    ask_to_undo(ams)
    assert ams.claim(ams.bob) is None
    with pytest.raises(Conflict, match="no longer hold"):
        ams.submit(ams.ann, held)
    run_jobs()
    assert not ams.study.reports.exists()


def test_undo_ends_although_a_report_was_labelled_meanwhile(ams, run):
    run(ams, "id,text\n1,Alert.\n2,Calm.\n")
    ask_to_undo(ams)
    labelled = ams.study.reports.earliest("pk")
    ams.import_labels(labelled, ams="1")
    run_jobs()
    import_ = ams.study.imports.get()
    assert (import_.state, list(ams.study.reports.all())) == ("undone", [labelled])
    assert "1 of its reports stayed" in ams.browser(ams.lead).get(ams.url(f"imports/{import_.pk}/")).text


def test_a_flagged_report_is_cleared_by_its_re_read(ams, run):
    run(ams, "id,text\n1,Alert.\n")
    report = ams.read(ams.ann).report
    ams.read(ams.bob)
    run(ams, "id,text\n1,Confused.\n")
    assert list(answered_before_correction(ams.study)) == [report]
    read_again(actor=ams.lead, study=ams.study, report=report)
    ams.read(ams.ann)
    assert not answered_before_correction(ams.study).exists()


def test_a_reader_is_the_same_person_in_a_later_file(ams, run):
    run(ams, "id,text\nK1,Alert.\n")
    run(ams, "id,reviewer,ams\nK1,Dr. Lee,1\n", using="import-labels")
    assert run(ams, "id,reviewer,ams\nK1,DR LEE,1\nK9,ann,1\n", using="import-labels") == {
        "unchanged": 1,
        "skipped": 1,
    }
    assert (run.understood["annotators"], run.understood["readings"]) == (["Dr.-Lee"], 1)
    assert list(run.understood["left_out"].values()) == [1]


@pytest.mark.parametrize("from_release_1", [False, True])
def test_growing_batches_are_found_under_any_name(ams, from_release_1):
    def add(number):
        add_reports(actor=ams.lead, study=ams.study, records=[Record(f"r{number}", "Alert.")])
        ams.import_labels(*ams.add_reports(queue=False), ams.ann, ams="1")

    add(1)
    if from_release_1:
        ams.study.batches.update(collects="")
        migration = import_module("annotation.migrations.0005_import_undo_and_batches")
        migration.mark_growing_batches(apps, SimpleNamespace(connection=connection))
    ams.study.batches.update(name="Renamed")
    add(2)
    assert [batch.items.count() for batch in ams.study.batches.all()] == [2, 2]
