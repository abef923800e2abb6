"""Stored counts equal live ones, whatever has changed the rows."""

from collections import Counter
from datetime import UTC, datetime, time, timedelta

import pytest
from django.db import connection, transaction
from django.utils import timezone

from annotation.batches import services as batches
from annotation.batches.queries import BatchProgress, progress_of
from annotation.core import counters
from annotation.deid_review.purging import purge_originals
from annotation.deid_review.queries import kept_original_count, replacements
from annotation.governance.withdrawal import withdraw_patient
from annotation.importing import undo
from annotation.importing.reports import import_reports
from annotation.models import Annotation, Assignment, Original, Report, Tally, TextVersion
from annotation.reading import claiming, exclusions, retiring
from annotation.studies.dashboard import dashboard
from annotation.studies.scheme_changes import update_scheme
from tests.harness.cast import run_jobs


def assert_exact(study):
    figures = dashboard(study)
    assert +Counter(figures.states) == Counter(study.reports.values_list("state", flat=True))
    assert min(figures.states.values()) >= 0
    assert figures.readings_left == study.assignments.filter(state__in=["open", "leased"]).count()
    read = study.annotations.filter(imported=False)
    assert +Counter(figures.daily) == Counter(timezone.localdate(a.created_at) for a in read)
    for pace in figures.readers:
        seconds = [annotation.seconds for annotation in read.filter(annotator=pace.member.user)]
        assert pace.recent == len(seconds)
        assert (pace.mean_seconds or 0) * pace.recent == pytest.approx(sum(seconds))
    for batch in study.batches.all():
        seats = Counter(Assignment.objects.filter(round__batch=batch).values_list("state", flat=True))
        kept = batch.items.filter(returned_at=None).count()
        live = BatchProgress(kept, batch.items.count() - kept, seats["done"], seats["open"] + seats["leased"])
        assert progress_of([batch]) == {batch.pk: live}
    assert (
        kept_original_count(study)
        == Original.objects.filter(report__study=study).exclude(sealed=None).count()
    )
    texts = TextVersion.objects.filter(report__study=study, current=True)
    classes, replaced = [[span[2] for span in text.spans] for text in texts], replacements(study)
    assert replaced.total == len(classes)
    assert replaced.spans == Counter(name for names in classes for name in names)
    assert replaced.reports == Counter(name for names in classes for name in set(names))


def test_counts_stay_exact_through_a_whole_study(ams, cast, tmp_path):
    study, by_lead = ams.study, {"actor": ams.lead, "study": ams.study}
    cast.add_reports(2)

    def load(first, last, text, queue=True):
        file = tmp_path / f"{first}-{last}.csv"
        file.write_text("id,text\n" + "".join(f"a{n},{text} {n}.\n" for n in range(first, last)), "utf-8")
        return import_reports(**by_lead, files=[file], queue=queue).import_

    def undo_corrections_and_new_reports():
        import_ = load(10, 16, "Call 617-555-0142 about bed")
        assert_exact(study)
        undo.undo(**by_lead, import_=import_)
        run_jobs()

    def one(**filters):
        return study.reports.filter(**filters).first()

    def drawn():
        return {**by_lead, "batch": study.batches.get(name="Drawn")}

    extra = {"key": "fall", "title": "Fall", "labels": [{"code": c, "name": c} for c in "01"]}
    steps = [
        lambda: load(0, 6, "Seen by Dr. Okafor on 03/04/2021 and on 03/09/2021 in bed"),
        lambda: load(6, 12, "Seen on 03/04/2021 in bed", queue=False),
        undo_corrections_and_new_reports,
        lambda: [ams.read(ams.ann) for _ in range(3)],
        lambda: [ams.read(ams.bob), ams.read(ams.bob, ams="1")],
        lambda: ams.rule(one(state="disputed"), ams="1"),
        lambda: claiming.skip(actor=ams.bob, study=study, assignment_id=ams.claim(ams.bob).pk),
        lambda: exclusions.exclude(**by_lead, report=ams.claim(ams.ann).round.report, reason="unreadable"),
        lambda: exclusions.restore(**by_lead, report=one(state="excluded")),
        lambda: batches.draw_batch(**by_lead, draw=batches.Draw(4), name="Drawn"),
        lambda: batches.update_batch(**drawn(), readers=1),
        lambda: batches.return_unread(**drawn()),
        lambda: ams.import_labels(one(state="pool"), ams.ann, ams="0"),
        lambda: retiring.read_again(**by_lead, report=one(state="final")),
        lambda: withdraw_patient(**by_lead, kind="report", given=one(state="final").public_id),
        lambda: update_scheme(**by_lead, tasks=[study.scheme["ams"].as_dict(), extra]),
        lambda: [purge_originals(**by_lead, confirm=study.slug), run_jobs()],
    ]
    for step in steps:
        step()
        assert_exact(study)
        assert replacements(study).spans["DATE"] > replacements(study).reports["DATE"] > 0
    assert_exact(cast.study)

    kept = set(Tally.objects.exclude(count=0).values_list("kind", "owner", "period", "key", "count", "total"))
    counters.start()
    assert set(Tally.objects.values_list("kind", "owner", "period", "key", "count", "total")) == kept


def test_counts_are_rolled_back_with_their_rows_and_rebuilt_after_a_suspension(ams):
    ams.add_reports(2)
    with transaction.atomic():
        ams.add_reports(3)
        transaction.set_rollback(True)
    assert_exact(ams.study)
    with counters.suspended():
        Report.objects.update(state="pool")
        assert dashboard(ams.study).states["pool"] == 0
    assert dashboard(ams.study).states["pool"] == 2
    ams.add_reports(1)
    assert_exact(ams.study)


def test_tables_can_be_emptied_parents_first(ams):
    ams.add_reports(["Seen on 03/04/2021."])
    with transaction.atomic(), connection.cursor() as cursor:
        for table in ("report", "round", "assignment", "original", "textversion"):
            cursor.execute(f"DELETE FROM annotation_{table}")
            assert cursor.rowcount > 0
        transaction.set_rollback(True)
    assert_exact(ams.study)


def test_readings_fall_on_their_local_day_in_a_zone_off_the_hour(ams):
    ams.add_reports(2)
    with timezone.override("Asia/Kathmandu"):
        today = timezone.localdate()
        midnight = timezone.make_aware(datetime.combine(today, time())).astimezone(UTC)
        for at in (midnight - timedelta(microseconds=1), midnight):
            Annotation.objects.filter(pk=ams.read(ams.ann).pk).update(created_at=at, seconds=12.34)
        assert list(dashboard(ams.study).daily.values())[-2:] == [1, 1]
        assert_exact(ams.study)
