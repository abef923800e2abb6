from annotation.reading.retiring import read_again
from tests.harness.cast import finals, state


def test_imported_readings_fill_seats_and_then_add_them(ams):
    [report] = ams.add_reports()
    assert ams.import_labels(report, ams.ann, ams="1") == "created"
    assert ams.claim(ams.ann) is None
    ams.import_labels(report, ams.bob, ams="1")
    assert finals(report) == {"ams": ("1", "agreed")}

    ams.import_labels(report, ams.outsider, ams="0")

    assert state(report) == "disputed"
    assert sorted(report.annotations.values_list("assignment__seat", flat=True)) == [1, 2, 3]


def test_importing_again_changes_nothing_and_a_new_answer_is_a_revision(cast):
    [report] = cast.add_reports(queue=False)
    cast.import_labels(report, cast.ann, bleed="1", stroke="2")
    assert cast.import_labels(report, cast.ann, bleed="1") == "unchanged"
    assert cast.import_labels(report, cast.ann, bleed="2") == "updated"
    current = report.annotations.get().answers.filter(current=True).values_list("task__key", "label")
    assert dict(current) == {"bleed": "2", "stroke": "2"}


def test_an_imported_final_closes_its_task_alone(cast):
    [report] = cast.add_reports()
    cast.import_labels(report, bleed="2")
    assert finals(report) == {"bleed": ("2", "imported")}
    assert cast.claim(cast.ann).tasks == ["severity", "mass_effect", "stroke", "hydrocephalus"]


def test_imported_finals_for_every_task_close_the_unclaimed_seats(ams):
    [report] = ams.add_reports()
    held = ams.claim(ams.ann)
    ams.import_labels(report, ams="1")
    assert ams.claim(ams.bob) is None
    ams.submit(ams.ann, held, ams="0")
    assert (state(report), finals(report)) == ("final", {"ams": ("1", "imported")})
    assert ams.import_labels(report, ams="1") == "unchanged"


def test_importing_again_does_not_undo_a_retirement(ams):
    [report] = ams.add_reports()
    sources = (ams.ann, ams.bob, None)
    for source in sources:
        ams.import_labels(report, source, ams="1")
    read_again(actor=ams.lead, study=ams.study, report=report)
    assert {ams.import_labels(report, source, ams="1") for source in sources} == {"unchanged"}
    assert (state(report), finals(report)) == ("reading", {})


def test_a_member_can_correct_their_imported_reading(ams):
    [report] = ams.add_reports()
    ams.import_labels(report, ams.ann, ams="1")
    assert ams.correct(report.annotations.get(), ams="0").answers.get(current=True).label == "0"
