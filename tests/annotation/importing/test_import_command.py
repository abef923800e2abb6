import multiprocessing
from multiprocessing.connection import wait

import pytest
from django.apps import apps
from django.core.management import CommandError
from django.utils import timezone

from annotation.core import keys
from annotation.core.errors import Conflict
from annotation.formats.record import Record
from annotation.importing import reports as imports
from annotation.importing import undo as import_undo
from annotation.importing.queries import answered_before_correction, near_duplicates
from annotation.models import Assignment, Round
from annotation.reading.queueing import queue_reports
from annotation.reports import storing
from annotation.text import workers
from annotation.text.preparation import TextSettings
from tests.annotation.formats.test_feeds import document, message
from tests.harness.cast import Cast, command, locked, run_jobs, state
from tests.harness.corpora import corpus

THREE = "id,text\n1,No bleed.\n2,Small bleed.\n3,\n"
EIGHT = "id,text\n" + "".join(f"{n},Lesion of {n} mm.\n" for n in range(8))


def table_sizes():
    ledger = {"import", "importedchunk", "auditevent", "job", "tally"}
    models = apps.get_app_config("annotation").get_models()
    return {m._meta.model_name: m.objects.count() for m in models if m._meta.model_name not in ledger}


def test_an_import_queues_one_batch_and_a_second_changes_nothing(ams, run, tmp_path):
    assert run(ams, THREE, "--skipped", tmp_path / "out.csv") == {"created": 2, "skipped": 1}
    assert (tmp_path / "out.csv").read_text("utf-8-sig") == "file,row,reason\na.csv,4,its text is empty\n"
    assert ams.study.batches.get().items.count() == 2
    assert ams.study.assignments.count() == 4
    before = table_sizes()
    assert run(ams, THREE.replace("\n", "\r\n")) == {"unchanged": 2, "skipped": 1}
    assert table_sizes() == before


def test_no_queue_pools_and_the_split_and_patient_columns_are_kept(ams, run):
    content = "key,body,who,set\n1,a,P,test\n2,b,P,test\n3,c,P,train\n"
    options = ["--id", "key", "--text", "body", "--patient", "who", "--split", "set", "--no-queue"]
    assert run(ams, content, *options) == {"created": 2, "skipped": 1}
    assert ams.study.patients.get().split == "test"
    assert {state(report) for report in ams.study.reports.all()} == {"pool"}


def test_a_dry_run_counts_like_the_real_one_and_stores_nothing(ams, run, monkeypatch):
    monkeypatch.setattr(imports, "CHUNK_ROWS", 2)
    run(ams, "id,text\n1,Old.\n2,Same.\n")
    content = "id,text,mrn,set\n1,New.,,\n2,Same.,,\n3,x,P,dev\n4,,,\n3,x,P,dev\n5,y,P,test\n3,x,Q,\n"
    before = table_sizes()
    rehearsed = run(ams, content, "--dry-run", "--split", "set")
    assert (table_sizes(), ams.study.imports.count()) == (before, 1)
    assert (
        rehearsed
        == run(ams, content, "--split", "set")
        == {"created": 1, "updated": 1, "unchanged": 2, "skipped": 3}
    )


def test_a_fault_at_the_end_of_a_file_stores_nothing(ams, run, monkeypatch):
    monkeypatch.setattr(imports, "CHUNK_ROWS", 1)
    with pytest.raises(CommandError, match=r"a\.csv, row 5: a quote is left open"):
        run(ams, THREE + '4,"open\n')
    assert not ams.study.reports.exists()


def test_identifying_columns_feed_the_deidentifier(ams, run, served):
    run(ams, "id,text,Kin\n1,The lamp fell on tansy today.,Tansy\n", "--identifying", "kin=patient")
    assert served(ams) == ["The lamp fell on [PATIENT] today."]


def test_a_patient_column_of_names_feeds_it_too(ams, run, served):
    run(ams, 'id,text,patient\n1,The lamp fell on tansy today.,"Quill, Tansy"\n')
    assert served(ams) == ["The lamp fell on [PATIENT] today."]


def test_a_report_is_held_back_if_deidentification_fails(ams, run, monkeypatch):
    monkeypatch.setattr(workers, "prepare_text", lambda *args, **options: 1 / 0)
    assert run(ams, THREE) == {"skipped": 3}


def test_several_processes_give_the_same_texts_as_one(ams, run, served, monkeypatch):
    content = "id,text\n" + "".join(f"{n},Seen on 03/{n + 1}/2020: lesion {n} mm.\n" for n in range(25))
    run(ams, content)
    other = Cast("ams", slug="other")
    monkeypatch.setattr(imports, "PARALLEL_FROM_ROWS", 1)
    monkeypatch.setattr(imports, "PARALLEL_CHUNK_ROWS", 4)
    monkeypatch.setattr(imports, "cores", lambda: 2)
    monkeypatch.setattr(workers, "prepare_text", None)  # in this process alone
    assert run(other, content) == {"created": 25}
    assert served(other) == served(ams)
    assert served(ams)[3] == "Seen on [DATE]: lesion 3 mm."


def test_an_interrupted_import_runs_again_into_the_same_batch(ams, run, monkeypatch):
    monkeypatch.setattr(imports, "CHUNK_ROWS", 1)
    plan = storing.plan

    def interrupt(study, records, site):
        if ams.study.reports.exists():
            raise KeyboardInterrupt
        return plan(study, records, site)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):  # noqa: PT012
        patch.setattr(storing, "plan", interrupt)
        run(ams, THREE)
    assert ams.study.imports.get().present_state == "interrupted"
    assert run(ams, THREE) == {"created": 1, "unchanged": 1, "skipped": 1}
    assert ams.study.batches.get().items.count() == 2


@pytest.fixture
def after_a_chunk(ams, monkeypatch):
    """Imports use two processes. `after_a_chunk(act)` acts on them once, when a report has been stored."""
    monkeypatch.setattr(imports, "PARALLEL_FROM_ROWS", 1)
    monkeypatch.setattr(imports, "PARALLEL_CHUNK_ROWS", 1)
    monkeypatch.setattr(imports, "cores", lambda: 2)
    plan, acts, others = storing.plan, [], set(multiprocessing.active_children())

    def acting(*arguments):
        if acts and ams.study.reports.exists():
            acts.pop()(set(multiprocessing.active_children()) - others)
        return plan(*arguments)

    monkeypatch.setattr(storing, "plan", acting)
    yield acts.append
    assert set(multiprocessing.active_children()) <= others


def test_ctrl_c_leaves_no_process_behind_and_loses_nothing(ams, run, after_a_chunk):
    def interrupt(children):
        raise KeyboardInterrupt

    after_a_chunk(interrupt)
    with pytest.raises(KeyboardInterrupt):
        run(ams, EIGHT)
    assert run(ams, EIGHT) == {"created": 7, "unchanged": 1}


def test_stopping_the_processes_abandons_the_chunk_in_hand():
    job = workers.TextJob(Record("1", "Seen by Dr. Lee on 3 May. " * 200), TextSettings(), b"secret")
    with workers.Workers(2) as pool:
        long_chunk, short_chunk = pool.start([job] * 5000), pool.start([job])
        assert short_chunk() != [None]
    assert long_chunk()[-1] is None


def test_a_process_that_dies_fails_the_import(ams, run, after_a_chunk):
    def kill_one(children):
        children.pop().kill()
        # The pool stops the other once it has noticed.
        assert wait([children.pop().sentinel], timeout=60)

    after_a_chunk(kill_one)
    with pytest.raises(CommandError, match="A de-identifying process died"):
        run(ams, EIGHT)


def test_a_correction_is_a_new_version_and_flags_earlier_answers(ams, run, served):
    run(ams, "id,text\n1,Alert.\n2,Calm.\n")
    read = ams.read(ams.ann).report
    assert run(ams, "id,text\n1,Confused.\n2,Agitated.\n") == {"updated": 2}
    assert list(answered_before_correction(ams.study)) == [read]
    assert Round.objects.exclude(report=read).get().text_version.number == 2
    assert run(ams, "id,text\n1,Alert.\n") == {"unchanged": 1}
    assert served(ams) == ["Confused.", "Agitated."]


def test_importing_again_adds_codes_and_metadata(ams, run):
    content = "id,text,dx,site\n1,a,R41.82,N\n"
    run(ams, content)
    assert run(ams, content, "--icd", "dx", "--metadata", "site") == {"updated": 1}
    assert run(ams, content, "--icd", "dx", "--metadata", "site") == {"unchanged": 1}
    assert list(ams.study.reports.values_list("icd_codes", "metadata")) == [(["R41.82"], {"site": "N"})]


def test_a_results_life_across_imports(ams, run, served):
    def send(text, **options):
        return run(ams, message(text, **options), name="a.hl7")

    assert send("Early look.", status="P") == {"created": 1}
    assert send("No bleed.") == {"updated": 1}
    assert send("Another early look.", status="P") == {"skipped": 1}
    assert served(ams) == ["No bleed."]
    assert send("No bleed.", status="W") == {"skipped": 1}
    assert state(ams.study.reports.get()) == "excluded"


def test_an_addendum_is_added_once(ams, run, served):
    feed = document("Now drowsy.", event="T06", own="D2", parent="D1") + document(
        "Alert.", event="T02", own="D1"
    )
    assert (
        run(ams, feed, "--dry-run", name="a.hl7")
        == run(ams, feed, name="a.hl7")
        == {"created": 1, "updated": 1}
    )
    assert run(ams, feed, name="a.hl7") == {"unchanged": 2}
    assert served(ams) == ["Alert.\n\nNow drowsy."]


def test_a_withdrawn_patients_report_does_not_return_under_a_patient_id(ams, run):
    ams.study.patients.create(
        lookup=storing.report_lookup(ams.study, "1"), split="train", withdrawn_at=timezone.now()
    )
    assert run(ams, "id,mrn,text\n1,A,Alert.\n") == {"skipped": 1}


def test_near_duplicates_are_those_of_one_patient(ams, run):
    note = " ".join(f"word{n}" for n in range(200))
    run(ams, f"id,mrn,text\n1,A,{note}\n2,B,{note}\n")
    run(
        ams,
        f"id,mrn,text\n3,A,{note} and now better\n4,A,{note[:600]} then all else\n",
        "--pool-near-duplicates",
    )
    first, _, copy, _ = ams.study.reports.order_by("pk")
    assert list(near_duplicates(ams.study)) == [copy]
    assert copy.likeness.repeats == first
    assert list(ams.study.reports.filter(state="pool")) == [copy]


def undo(cast):
    import_ = cast.study.imports.exclude(state="undone").latest("pk")
    import_undo.undo(actor=cast.lead, study=cast.study, import_=import_)
    run_jobs()


def test_undo_erases_reports_and_takes_back_corrections(ams, run, served):
    run(ams, "id,mrn,text\n1,A,Alert.\n")
    before = table_sizes()
    run(ams, "id,mrn,text\n1,A,Confused.\n2,A,Calm.\n3,B,Asleep.\n")
    with pytest.raises(Conflict, match="Undo the later import first"):
        import_undo.undo(actor=ams.lead, study=ams.study, import_=ams.study.imports.earliest("pk"))
    undo(ams)
    assert (table_sizes(), served(ams)) == (before, ["Alert."])
    assert ams.claim(ams.ann).text_version.text == "Alert."
    undo(ams)
    assert not Assignment.objects.exists()
    assert run(ams, "id,mrn,text\n1,A,Alert.\n") == {"created": 1}


def test_undo_is_refused_once_a_report_has_been_read(ams, run):
    run(ams, THREE)
    ams.read(ams.ann)
    with pytest.raises(Conflict, match="have been read"):
        undo(ams)
    assert ams.study.reports.count() == 2


def test_queueing_new_reports_gives_the_rows_that_any_queueing_does(ams):
    ams.configure(blind_percent=100)
    [fresh], [pooled] = ams.add_reports(), ams.add_reports(queue=False)
    with locked(ams.study):
        queue_reports(ams.study, ams.study.batches.get(), [pooled.pk])

    def rows(report):
        own = {"id", "report_id", "round_id", "text_version_id", "created_at", "position"}
        tables = (report.rounds, report.batch_items, Assignment.objects.filter(round__report=report))
        return state(report), [
            {k: v for k, v in row.items() if k not in own} for t in tables for row in t.values()
        ]

    assert rows(fresh) == rows(pooled)


def test_bulk_inserts_tie_each_text_to_its_own_report(ams):
    stored = ams.add_reports([Record(str(number), f"Text {number}.") for number in range(120)])
    texts = dict(Round.objects.values_list("report", "text_version__text"))
    assert [texts[report.pk] for report in stored] == [f"Text {number}." for number in range(120)]
    assert [keys.decrypt(report.sealed_source_id) for report in stored] == [b"%d" % n for n in range(120)]


def test_one_chunk_may_hold_a_report_and_its_correction(ams, served):
    ams.add_reports([Record("1", "Old."), Record("1", "New.")])
    assert served(ams) == ["New."]


def test_all_synthea_notes_import(db):
    cast = Cast("ams", deidentify=False)
    notes = corpus("formats/fhir-bulk-synthea/DocumentReference.000.ndjson")
    assert (
        command("import", "ams", notes) == "Read 1,215: 1,215 created, 0 updated, 0 unchanged, 0 skipped.\n"
    )
    assert cast.study.patients.count() == 13
