import random
from collections import Counter
from datetime import timedelta

import pytest
from django.utils import timezone

from annotation.batches.services import Draw, draw_batch, return_unread
from annotation.models import Assignment, TextVersion
from annotation.reading import claiming, suggestions

SUGGESTED = {
    "ams": {
        "label": "1",
        "probabilities": {"0": 0.25, "1": 0.75},
        "attention": [{"start": 0, "end": 2, "weight": 0.125}, {"start": 3, "end": 8, "weight": -1.0}],
        "evidence": [{"start": 0, "end": 8, "weight": 2.1}],
    }
}


def suggest(cast, name="v1", texts=None):
    source = cast.study.suggestion_sources.create(name=name)
    texts = TextVersion.objects.all() if texts is None else texts
    suggestions.store(source, {text.pk: SUGGESTED for text in texts})
    suggestions.activate(source)


def assisted_readers(cast, reports):
    for reader in (cast.ann, cast.bob):
        for _ in reports:
            cast.read(reader)
    return [
        tuple(r.annotations.filter(assisted=True).values_list("annotator__username", flat=True))
        for r in reports
    ]


def test_a_suggestion_is_served_as_it_was_stored_and_recorded_with_the_reading(ams):
    ams.configure(suggestion_policy="all")
    ams.add_reports(split="train")
    suggest(ams)
    served = ams.api(ams.ann).post(ams.api_url("next/")).json()
    assert served["suggestions"] == {"ams": {**SUGGESTED["ams"], "source": "v1"}}
    assert ams.read(ams.ann).suggestion.source.name == "v1"


def test_by_default_either_reader_may_be_the_one_assisted_and_some_reports_stay_blind(ams):
    random.seed(1)
    reports = ams.add_reports(40, split="train")
    suggest(ams)
    assert set(Counter(assisted_readers(ams, reports))) == {(), ("ann",), ("bob",)}


def test_about_a_tenth_of_reports_stay_wholly_blind(ams):
    random.seed(1)
    ams.add_reports(600)
    rounds = ams.study.batches.get().rounds
    assert 40 <= rounds.filter(assisted_seat=None).count() <= 80


@pytest.mark.parametrize(
    ("policy", "split", "readers"),
    [("all", "train", 2), ("none", "train", 0), ("all", "dev", 0), ("all", "test", 0)],
)
def test_the_policy_applies_to_train_reports_only(ams, policy, split, readers):
    ams.configure(suggestion_policy=policy)
    reports = ams.add_reports(2, split=split)
    suggest(ams)
    assert [len(names) for names in assisted_readers(ams, reports)] == [readers] * 2


def test_a_lapsed_seat_does_not_let_both_readers_see_the_suggestion(ams):
    [report] = ams.add_reports(split="train")
    report.rounds.update(assisted_seat=1)
    suggest(ams)
    assert ams.claim(ams.ann).assisted
    Assignment.objects.filter(state="leased").update(lease_ends_at=timezone.now() - timedelta(seconds=1))

    assert not ams.read(ams.bob).assisted
    assert ams.read(ams.ann).assisted


def test_an_older_model_serves_until_the_new_one_has_covered_the_report(ams):
    ams.add_reports(2)
    covered, waiting = TextVersion.objects.all()
    suggest(ams, "v1")
    suggest(ams, "v2", [covered])
    assert [suggestions.latest_for(text.pk).source.name for text in (covered, waiting)] == ["v2", "v1"]


def test_the_page_names_the_suggested_label_and_preselects_nothing(ams):
    ams.configure(suggestion_policy="all")
    ams.add_reports(split="train")
    suggest(ams)
    page = ams.browser(ams.ann).get(ams.url("read/")).text
    assert "Suggested 75%" in page
    assert " checked" not in page


def test_a_suggestion_seen_before_a_batch_was_returned_still_counts(ams):
    ams.configure(suggestion_policy="all")
    [report] = ams.add_reports(split="train")
    suggest(ams)
    lead, seen = {"actor": ams.lead, "study": ams.study}, ams.claim(ams.ann)
    claiming.skip(actor=ams.ann, study=ams.study, assignment_id=seen.pk)
    assert return_unread(**lead, batch=ams.study.batches.get()) == 1
    assert report.batch_items.get().returned_at

    draw_batch(**lead, draw=Draw(1), suggestion_policy="none")

    assert (ams.read(ams.ann).suggestion, ams.read(ams.bob).assisted) == (seen.suggestion, False)
    assert report.annotations.get(assisted=True).annotator == ams.ann


def test_the_page_of_a_long_report_gets_only_the_strongest_highlights(ams, monkeypatch):
    monkeypatch.setattr("annotation.reading.views.HIGHLIGHTS_ON_A_PAGE", 3)
    ams.configure(suggestion_policy="all")
    [report] = ams.add_reports(split="train")
    weights = [0.1, -0.9, 0.2, 0.5, 0.0, 0.7]
    spans = [{"start": at, "end": at + 1, "weight": weight} for at, weight in enumerate(weights)]
    source = ams.study.suggestion_sources.create(name="v1")
    suggestions.store(
        source, {report.text_versions.get().pk: {"ams": {**SUGGESTED["ams"], "evidence": spans}}}
    )
    suggestions.activate(source)
    shown = ams.browser(ams.ann).get(ams.url("read/")).context["highlights"]
    assert shown == {"attention": {"ams": SUGGESTED["ams"]["attention"]}, "evidence": {"ams": spans[1::2]}}
    assert ams.api(ams.ann).post(ams.api_url("next/")).json()["suggestions"]["ams"]["evidence"] == spans
