import random
from collections import Counter

import pytest

from annotation import schemes
from annotation.batches import sampling
from annotation.batches import services as batches
from annotation.batches.quality import create_quality_batch
from annotation.batches.services import Draw, draw_batch
from annotation.core.errors import Invalid, NotAllowed
from annotation.formats.record import Record
from annotation.reading.answers import independent_answers
from annotation.reading.exclusions import exclude
from annotation.reading.exposures import record_exposures
from annotation.reading.retiring import read_again
from annotation.studies.guidelines import publish_guideline
from annotation.studies.scheme_changes import update_scheme
from tests.harness.cast import finals, locked, state


def draw(cast, how, **settings):
    return batches.draw_batch(actor=cast.lead, study=cast.study, draw=how, **settings)


def probabilities(batch):
    return Counter((stratum, round(p, 4)) for stratum, p in batch.items.values_list("stratum", "probability"))


def test_a_random_draw_records_its_frame_and_probabilities_and_repeats_with_its_seed(ams):
    ams.add_reports(40, queue=False)
    batch = draw(ams, Draw(10, seed=7))
    drawn = set(batch.items.values_list("report", flat=True))
    assert probabilities(batch) == {("", 0.25): 10}
    assert (batch.frame["pool"], batch.frame["seed"]) == (40, 7)
    assert ams.claim(ams.ann).round.report_id in drawn

    ams.api(ams.ann).post(ams.api_url(f"assignments/{ams.claim(ams.ann).pk}/skip/"))
    assert batches.return_unread(actor=ams.lead, study=ams.study, batch=batch) == 10
    assert set(draw(ams, Draw(10, seed=7)).items.values_list("report", flat=True)) == drawn


@pytest.mark.parametrize(
    ("equal", "expected"),
    [(False, {("A", 0.2): 6, ("B", 0.2): 2}), (True, {("A", 0.1333): 4, ("B", 0.4): 4})],
)
def test_a_stratified_draw(ams, equal, expected):
    ams.add_reports(30, queue=False, metadata={"site": "A"})
    ams.add_reports(10, queue=False, metadata={"site": "B"})
    assert probabilities(draw(ams, Draw(8, "stratified", "site", equal))) == expected


def test_an_enriched_draw_has_as_many_controls_as_cases(ams):
    ams.add_reports(3, queue=False, icd_codes=("R41.82",))
    ams.add_reports(["Found very Lethargic at home."], queue=False)
    ams.add_reports(16, queue=False, icd_codes=("R41.3", "I10"))
    how = {"method": "enriched", "icd_codes": schemes.built_in("ams").icd_codes, "keywords": ["letharg"]}
    with pytest.raises(Invalid, match="4 reports that match and 16 that do not, so this batch can have 8"):
        draw(ams, Draw(10, **how))
    assert probabilities(draw(ams, Draw(8, **how))) == {("case", 1.0): 4, ("control", 0.25): 4}


@pytest.mark.parametrize(
    ("code", "matches"),
    [("780.09", True), ("78097", True), ("r40.20", True), ("R55", True), ("R41.3", False), ("780.4", False)],
)
def test_the_shipped_codes(code, matches):
    assert sampling.code_matcher(schemes.built_in("ams").icd_codes)([code]) is matches


def test_one_report_per_patient(ams):
    ams.add_reports([Record(f"n{i}", f"Note {i}.", f"p{i % 4}") for i in range(12)], queue=False)
    with pytest.raises(Invalid, match="only 4 patients"):
        draw(ams, Draw(5, one_per_patient=True))
    batch = draw(ams, Draw(4, one_per_patient=True))
    assert batch.items.values("report__patient").distinct().count() == 4
    assert probabilities(batch) == {("", 0.3333): 4}


def test_inverse_probabilities_estimate_the_frame_without_bias():
    lots = random.Random(0)
    units = [sampling.Unit(i, lots.randrange(25), "rare" if i % 6 == 0 else "common") for i in range(60)]
    totals = Counter()
    for seed in range(3000):
        sample = sampling.draw(units, 6, sampling.equally, one_per_patient=True, seed=seed)
        for stratum, probability in sample.drawn.values():
            totals[stratum] += 1 / probability / 3000
    assert totals == pytest.approx({"rare": 10, "common": 50}, rel=0.03)


def test_a_draw_can_leave_out_reports_without_the_chosen_sections(ams):
    ams.study.sections = ["hpi"]
    ams.study.save()
    with_hpi, _ = ams.add_reports(["HPI: Confused.\nEXAM: Normal.", "Seen and sent home."], queue=False)
    assert draw(ams, Draw(1, with_sections=True)).items.get(probability=1).report == with_hpi


def test_an_exact_share_is_double_read_and_the_rest_have_one_reader(ams):
    ams.add_reports(22, queue=False)
    batch = draw(ams, Draw(22), double_read_percent=100 * 4 / 22)
    assert Counter(round_.assignments.count() for round_ in batch.rounds.all()) == {2: 4, 1: 18}
    while seat := ams.claim(ams.ann):
        ams.submit(ams.ann, seat)
    assert ams.study.reports.filter(final_labels__source="single").count() == 18


def test_a_batch_is_read_only_by_those_allowed_and_that_can_change(ams):
    cy = ams.join("cy", "annotator")
    ams.add_reports(2, queue=False)
    with pytest.raises(Invalid, match="needs 2 readers"):
        draw(ams, Draw(2), allowed_readers=[cy.pk])
    batch = draw(ams, Draw(2), allowed_readers=[ams.ann.pk, cy.pk])
    assert ams.claim(ams.bob) is None

    reply = ams.api(ams.lead).patch(ams.api_url(f"batches/{batch.pk}/"), {"allowed_readers": ["ann", "Bob"]})

    assert reply.json()["allowed_readers"] == ["ann", "bob"]
    assert ams.claim(cy) is None
    assert ams.claim(ams.bob) is not None


def test_only_reports_that_nobody_began_go_back_or_change_their_readers(ams):
    ams.add_reports(3)
    batch, begun = ams.study.batches.get(), ams.read(ams.ann).report
    batches.update_batch(actor=ams.lead, study=ams.study, batch=batch, readers=3)
    assert sorted(round_.assignments.count() for round_ in batch.rounds.all()) == [2, 3, 3]

    assert batches.return_unread(actor=ams.lead, study=ams.study, batch=batch) == 2

    assert Counter(ams.study.reports.values_list("state", flat=True)) == {"pool": 2, "reading": 1}
    assert batch.items.get(returned_at=None).report == begun
    assert ams.claim(ams.ann) is None


def test_a_return_leaves_rereads_in_the_queue_and_says_so(ams):
    ams.add_reports(3)
    batch, report = ams.study.batches.get(), ams.read(ams.ann).report
    ams.read(ams.bob)
    read_again(actor=ams.lead, study=ams.study, report=report)

    page = ams.browser(ams.lead).post(ams.url(f"batches/{batch.pk}/return/"), follow=True).text

    assert "taken out of the queue: 2." in page
    assert "stay in it: 1." in page
    assert ams.claim(ams.ann).round.kind == "re-read"


def quality(cast, kind, size, **options):
    return create_quality_batch(actor=cast.lead, study=cast.study, kind=kind, size=size, **options)


def test_calibration_comes_first_is_ruled_on_and_then_reviewed(ams):
    ams.add_reports(3)
    [report] = ams.add_reports(queue=False)
    batch = quality(ams, "calibration", 1, from_pool=True)
    review = ams.url(f"read/calibration/{batch.pk}/")
    assert ams.browser(ams.ann).get(review).status_code == 404

    assert [ams.read(reader, ams="0").report for reader in (ams.ann, ams.bob)] == [report, report]

    assert (finals(report), report.dispute.tasks.get().kind) == ({}, "calibration")
    ams.rule(report, ams="1")
    [case] = ams.browser(ams.ann).get(review).context["cases"]
    assert case["rows"] == [
        ("Altered mental status", "No altered mental status", "Altered mental status", False)
    ]
    assert not independent_answers(ams.study).exists()


def test_gold_is_mixed_into_each_queue_and_changes_no_label(ams):
    random.seed(2)
    gold = ams.add_reports(2, queue=False)
    for report in gold:
        ams.import_labels(report, ams="1")
    ams.add_reports(20)
    batch = quality(ams, "gold", 2)

    kinds = [ams.read(ams.ann, ams="0").round.kind for _ in range(22)]

    assert kinds.count("gold") == 2
    assert "gold" not in (kinds[0], kinds[-1])
    assert [finals(report) for report in gold] == [{"ams": ("1", "imported")}] * 2
    assert ams.browser(ams.lead).get(ams.url(f"batches/{batch.pk}/")).context["matches"] == [("ann", 2, 0)]


def test_gold_needs_reports_that_are_new_to_the_readers(ams):
    ams.add_reports()
    ams.read(ams.ann)
    ams.read(ams.bob)
    with pytest.raises(Invalid, match="No report with final labels is new"):
        quality(ams, "gold", 1)


def test_a_repeat_is_an_older_report_whose_first_answer_is_meanwhile_hidden(ams):
    ams.add_reports(11)
    oldest, *_ = [ams.read(ams.ann) for _ in range(11)]
    quality(ams, "repeat", 5)
    assert ams.browser(ams.ann).get(ams.url(f"read/{oldest.assignment_id}/")).status_code == 404

    repeat = ams.read(ams.ann, ams="1")

    assert (repeat.report, repeat.round.kind) == (oldest.report, "repeat")
    assert independent_answers(ams.study).get(annotation__report=oldest.report).label == "0"
    assert state(oldest.report) == "reading"


def test_changing_the_readers_of_a_new_tasks_round_leaves_an_earlier_dispute_alone(ams):
    [report] = ams.add_reports()
    ams.read(ams.ann, ams="0")
    ams.read(ams.bob, ams="1")
    task = ams.study.scheme["ams"].as_dict()
    update_scheme(actor=ams.lead, study=ams.study, tasks=[task, {**task, "key": "fall"}])

    batches.update_batch(actor=ams.lead, study=ams.study, batch=ams.study.batches.get(), readers=1)

    assert ams.read(ams.ann).assignment.tasks == ["fall"]
    assert (state(report), finals(report)) == ("disputed", {"fall": ("0", "single")})


def test_a_batch_can_be_renamed_after_one_of_its_readers_has_left(ams):
    ams.add_reports(queue=False)
    batch = draw(ams, Draw(1), allowed_readers=[ams.ann.pk, ams.bob.pk])
    api = ams.api(ams.lead)
    api.patch(ams.api_url("members/bob/"), {"active": False})
    assert api.patch(ams.api_url(f"batches/{batch.pk}/"), {"name": "Pilot"}).json()["name"] == "Pilot"


def test_a_calibration_ruling_is_not_a_readers_to_make_and_is_retired_with_the_pilot(ams):
    [report] = ams.add_reports(queue=False)
    quality(ams, "calibration", 1, from_pool=True)
    ams.read(ams.join("ann", "adjudicator"))
    ams.read(ams.bob)
    with pytest.raises(NotAllowed):
        ams.rule(report, by=ams.ann, ams="1")
    ams.rule(report, ams="1")

    publish_guideline(
        actor=ams.lead,
        study=ams.study,
        general="New.",
        by_task={},
        changed_tasks=["ams"],
        earlier_answers="pilot",
    )

    assert (state(report), finals(report)) == ("pool", {})


def test_the_suggested_size_of_an_enriched_draw_shrinks_to_fit_but_a_typed_one_is_refused(ams):
    ams.add_reports(2, queue=False, icd_codes=("R41.82",))
    ams.add_reports(1, queue=False, icd_codes=("F05",))
    ams.add_reports(6, queue=False)
    form = {"method": "enriched", "icd_codes": "R41 F05", "readers": 2, "double_read_percent": 100}
    browser, url = ams.browser(ams.lead), ams.url("batches/draw/")
    assert "can have 6 at most" in browser.post(url, form | {"size": 8}).text
    assert "Only 6 reports could be drawn" in browser.post(url, form | {"size": 9}, follow=True).text
    batch = ams.study.batches.get()
    assert (batch.frame["size"], batch.items.filter(stratum="case").count()) == (6, 3)


def test_a_batch_that_its_named_readers_cannot_finish_is_named(ams):
    ams.add_reports(1, queue=False)
    batch = draw_batch(
        actor=ams.lead, study=ams.study, draw=Draw(1), allowed_readers=[ams.ann.pk, ams.bob.pk]
    )
    ams.join("cy", "annotator")
    ams.study.memberships.filter(user=ams.bob).update(active=False)
    ams.read(ams.ann)
    for page in ("", "members/"):
        text = ams.browser(ams.lead).get(ams.url(page)).text
        assert f"{batch.name}</a> is open only to its named readers" in text
        assert "Add a member, raise" not in text


def test_a_quality_batch_leaves_out_what_changed_while_it_was_being_chosen(ams, monkeypatch):
    excluded, seen, plain = reports = ams.add_reports(3, queue=False)
    for report in reports:
        ams.import_labels(report, ams="1")

    def meanwhile(*arguments):
        exclude(actor=ams.lead, study=ams.study, report=excluded, reason="unreadable")
        with locked(ams.study):
            record_exposures(ams.ann, ams.study, [seen.pk])
        return {}

    monkeypatch.setattr("annotation.batches.quality._upcoming", meanwhile)
    batch = create_quality_batch(actor=ams.lead, study=ams.study, kind="gold", size=3)
    seats = batch.rounds.values_list("report", "assignments__annotator")
    assert set(seats) == {(seen.pk, ams.bob.pk), (plain.pk, ams.ann.pk), (plain.pk, ams.bob.pk)}
