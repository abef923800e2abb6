from datetime import timedelta
from importlib import import_module

import pytest
from django.apps import apps
from django.utils import timezone

from annotation.adjudication import services as adjudication
from annotation.core.errors import Conflict, Invalid, NotAllowed
from annotation.models import Adjudication, Dispute
from annotation.studies.scheme_changes import update_scheme
from tests.harness.cast import Cast, finals, state


def dispute(cast, first=None, second=None):
    [report] = cast.add_reports()
    cast.read(cast.ann, **(first or {"bleed": "2"}))
    cast.read(cast.bob, **(second or {}))
    return report


def queue(cast, query="", user=None):
    results = cast.api(user or cast.judge).get(cast.api_url(f"disagreements/?{query}")).json()["results"]
    return [result["report"]["id"] for result in results]


def test_any_label_may_be_ruled_also_one_that_neither_gave(cast):
    report = dispute(cast)
    cast.rule(report, bleed="1", note="Stable since the prior study.")
    assert state(report) == "final"
    assert finals(report)["bleed"] == ("1", "adjudicated")
    assert finals(report)["stroke"] == ("0", "agreed")
    assert queue(cast) == []


def test_a_ruling_covers_the_disputed_tasks_and_no_other(cast):
    report = dispute(cast)
    with pytest.raises(Invalid, match="“Acute stroke” is not asked"):
        cast.rule(report, bleed="1", stroke="1")
    with pytest.raises(Invalid, match="has no answer"):
        cast.rule(report)


def test_a_ruling_on_readings_that_have_since_changed_clashes_and_a_repeat_is_harmless(cast):
    report = dispute(cast)
    api, route = cast.api(cast.judge), cast.api_url(f"reports/{report.public_id}/adjudication/")
    [seen] = api.get(cast.api_url("disagreements/")).json()["results"]
    cast.correct(report.annotations.get(annotator=cast.ann), bleed="1")

    assert api.post(route, {"answers": {"bleed": "2"}, "revision": seen["revision"]}).status_code == 409

    [seen] = api.get(cast.api_url("disagreements/")).json()["results"]
    ruling = {"answers": {"bleed": "2"}, "revision": seen["revision"]}
    assert [api.post(route, ruling).status_code for _ in range(2)] == [200, 200]
    assert api.post(route, {**ruling, "answers": {"bleed": "0"}}).status_code == 409
    assert Adjudication.objects.count() == 1


def test_a_ruling_replaces_its_authors_own_only_when_asked_and_while_nothing_has_followed(cast):
    report = dispute(cast)
    report.refresh_from_db()
    api, route = cast.api(cast.judge), cast.api_url(f"reports/{report.public_id}/adjudication/")
    ruling = {"answers": {"bleed": "2"}, "revision": report.revision}
    api.post(route, ruling)
    assert api.post(route, {**ruling, "note": "New."}).status_code == 409

    for label in "100":
        assert api.post(route, {**ruling, "answers": {"bleed": label}, "replace": True}).status_code == 200

    assert (finals(report)["bleed"], Adjudication.objects.count()) == (("0", "adjudicated"), 3)
    adjudication.reopen(actor=cast.lead, study=cast.study, report=report, tasks=["bleed"])
    assert api.post(route, {**ruling, "replace": True}).status_code == 409


def test_readers_are_shown_as_letters(cast):
    dispute(cast, {"bleed": "2", "note": "New focus."})
    [seen] = cast.api(cast.judge).get(cast.api_url("disagreements/")).json()["results"]
    readings = [(r["annotator"], r["answers"]["bleed"], r["note"]) for r in seen["annotations"]]
    assert readings == [("Reader A", "2", "New focus."), ("Reader B", "0", "")]
    assert seen["tasks"] == ["bleed"]


def test_the_queue_puts_the_widest_gaps_first_and_can_be_filtered_and_paged(cast):
    narrow = dispute(cast, {"stroke": "1"})
    unsure = dispute(cast, {"unsure": True})
    wide = dispute(cast, {"bleed": "2"})
    assert queue(cast) == [wide.public_id, narrow.public_id, unsure.public_id]
    assert queue(cast, "task=stroke&kind=disagreement") == [narrow.public_id]
    assert queue(cast, "kind=unsure") == [unsure.public_id]
    assert queue(cast, f"batch={wide.batch_items.get().batch_id}") == [wide.public_id]

    api, address, paged = cast.api(cast.judge), cast.api_url("disagreements/?limit=1"), []
    while address:
        page = api.get(address).json()
        paged += [result["report"]["id"] for result in page["results"]]
        address = page["next"]
    assert paged == queue(cast)


def test_a_held_dispute_is_kept_from_other_adjudicators_until_the_hold_ends(cast):
    report, second = dispute(cast), cast.join("judy", "adjudicator")
    adjudication.hold(actor=cast.judge, study=cast.study, report=report)
    assert queue(cast, user=second) == []
    with pytest.raises(Conflict, match="Another adjudicator"):
        cast.rule(report, by=second, bleed="0")

    Dispute.objects.update(lease_ends_at=timezone.now() - timedelta(seconds=1))

    cast.rule(report, by=second, bleed="0")
    with pytest.raises(Conflict, match="no disputed question"):
        cast.rule(report, bleed="2")


def test_a_reader_adjudicates_their_own_report_only_if_the_study_allows_it(cast):
    report = dispute(cast)
    cast.join("ann", "adjudicator")
    assert queue(cast, user=cast.ann) == []
    with pytest.raises(NotAllowed, match="You read this report"):
        cast.rule(report, by=cast.ann, bleed="2")

    cast.configure(readers_may_adjudicate=True)

    cast.rule(report, by=cast.ann, bleed="2")
    assert state(report) == "final"


def test_an_agreed_label_can_be_reopened_alone_and_keeps_its_history(cast):
    report = dispute(cast, {"bleed": "1"}, {"bleed": "1"})
    adjudication.reopen(actor=cast.lead, study=cast.study, report=report, tasks=["bleed"], note="Check.")
    assert state(report) == "disputed"
    assert set(finals(report)) == {"severity", "mass_effect", "stroke", "hydrocephalus"}
    with pytest.raises(Conflict, match="no final label to reopen"):
        adjudication.reopen(actor=cast.lead, study=cast.study, report=report, tasks=["bleed"])

    cast.rule(report, bleed="2")

    history = report.final_labels.filter(task__key="bleed").order_by("pk")
    assert list(history.values_list("label", "source", "current")) == [
        ("1", "agreed", False),
        ("2", "adjudicated", True),
    ]


@pytest.mark.parametrize(
    ("votes", "by_majority"), [("112", "1"), ("012", None), ("1122", None), ("1120", None), ("1112", "1")]
)
def test_a_majority_is_more_than_half_and_a_tie_is_always_a_dispute(db, votes, by_majority):
    cast = Cast(readers=len(votes))
    [report] = cast.add_reports()
    for number, vote in enumerate(votes):
        cast.read(cast.join(f"reader{number}", "annotator"), bleed=vote)
    assert "bleed" not in finals(report)

    cast.configure(consensus="majority")

    assert finals(report).get("bleed") == ((by_majority, "agreed") if by_majority else None)
    assert state(report) == ("final" if by_majority else "disputed")


def test_a_skipped_dispute_does_not_return_after_the_next_ruling(cast):
    _, second, third = (dispute(cast) for _ in range(3))
    browser = cast.browser(cast.judge)

    def go_on(page):
        return browser.get(cast.url(f"disputes/next/?after={page.context['place']}"), follow=True)

    page = go_on(browser.get(cast.url("disputes/next/"), follow=True))
    assert page.context["report"] == second
    cast.rule(second, bleed="2")
    assert go_on(page).context["report"] == third


def test_a_change_of_consensus_reaches_reports_that_are_only_partly_final(db):
    cast = Cast(readers=3, consensus="majority")
    [report] = cast.add_reports()
    for reader, vote in ((cast.ann, "1"), (cast.bob, "1"), (cast.join("cy", "annotator"), "2")):
        cast.read(reader, bleed=vote)
    tasks = [task.as_dict() for task in cast.study.scheme.values()]
    update_scheme(actor=cast.lead, study=cast.study, tasks=[*tasks, {**tasks[0], "key": "new"}])
    cast.configure(consensus="unanimity")
    assert "bleed" not in finals(report)


def test_a_dispute_names_its_readers_also_after_an_upgrade(ams):
    ams.add_reports()
    ams.read(ams.ann, ams="0"), ams.read(ams.bob, ams="1")
    named = f",{ams.ann.pk},{ams.bob.pk},"
    assert ams.study.disputes.get().readers == named
    ams.study.disputes.update(readers="")
    import_module("annotation.migrations.0011_readers_of_disputes").name_readers(apps, None)
    assert ams.study.disputes.get().readers == named
