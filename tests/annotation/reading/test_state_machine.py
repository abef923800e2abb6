"""Random histories of a small study, after every step of which the first three rules must hold."""

import random
from collections import Counter
from contextlib import suppress
from datetime import timedelta

from django.db import transaction
from django.utils import timezone
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule, run_state_machine_as_test

from annotation import schemes
from annotation.adjudication import services as adjudication
from annotation.core.errors import Conflict, NotAllowed
from annotation.models import Annotation, Answer, Assignment, Exposure, FinalLabel, Round, Ruling
from annotation.reading import claiming, exclusions
from annotation.reading.answers import independent_answers
from tests.harness.cast import Cast

LABELS = [{"code": "0", "name": "No"}, {"code": "1", "name": "Yes"}]
SCHEME = schemes.Scheme(schemes.check_tasks([{"key": key, "title": key, "labels": LABELS} for key in "ab"]))
readers, picks, codes = st.integers(0, 2), st.integers(0, 99), st.sampled_from("01")


class SmallStudy(RuleBasedStateMachine):
    """Three readers, of whom one is also the lead and one also adjudicates."""

    outcomes = Counter()

    def __init__(self):
        super().__init__()
        random.seed(0)
        self.rollback = transaction.atomic()
        self.rollback.__enter__()
        self.seats, self.history, self.blind_answers = [], set(), {}

    def teardown(self):
        transaction.set_rollback(True)
        self.rollback.__exit__(None, None, None)

    @initialize(seats=st.sampled_from([2, 2, 3, 1]), own_rulings=st.booleans())
    def begin(self, seats, own_rulings):
        self.cast = cast = Cast(SCHEME, readers=seats, readers_may_adjudicate=own_rulings)
        self.readers = [cast.ann, cast.join("bob", "adjudicator"), cast.join("lead", "annotator")]
        self.reports = cast.add_reports(5)
        self.lead_api, self.bob_api = cast.api(cast.lead), cast.api(cast.bob)

    def attempt(self, name, action):
        with suppress(Conflict, NotAllowed):
            result = action()
            self.outcomes[name] += 1
            return result

    def pick(self, items, index):
        return items[index % len(items)] if items else None

    def note_blind_answers(self, annotation):
        if (
            annotation
            and not Exposure.objects.filter(report=annotation.report_id, user=annotation.annotator).exists()
        ):
            answers = annotation.answers.filter(current=True)
            self.blind_answers[annotation.pk] = set(answers.values_list("task__key", "label"))

    @rule(reader=readers)
    def claim(self, reader):
        if seat := self.cast.claim(self.readers[reader]):
            assert not Exposure.objects.filter(report=seat.round.report, user=seat.annotator).exists()
            self.seats.append(seat)

    @rule(index=picks, a=codes, b=codes)
    def submit_any_seat_ever_held(self, index, a, b):
        if seat := self.pick(self.seats, index):
            self.note_blind_answers(
                self.attempt("submit", lambda: self.cast.submit(seat.annotator, seat, a=a, b=b))
            )

    @rule(first=readers, labels=st.lists(codes, min_size=3, max_size=3))
    def each_reader_reads(self, first, labels):
        for offset, label in enumerate(labels):
            self.claim((first + offset) % 3)
            self.submit_any_seat_ever_held(-1, label, "0")

    @rule(index=picks, a=codes)
    def correct(self, index, a):
        if annotation := self.pick(list(Annotation.objects.order_by("pk")), index):
            self.note_blind_answers(self.attempt("correct", lambda: self.cast.correct(annotation, a=a)))

    @rule()
    def expire(self):
        Assignment.objects.filter(state="leased").update(lease_ends_at=timezone.now() - timedelta(seconds=1))

    @rule(reader=readers, exclude=st.booleans())
    def skip_or_exclude(self, reader, exclude):
        self.claim(reader)
        if seat := self.pick(self.seats, -1):
            held = {"actor": seat.annotator, "study": self.cast.study, "assignment_id": seat.pk}
            if exclude:
                self.attempt("exclude", lambda: exclusions.exclude_assigned(**held, reason="other"))
            else:
                self.attempt("skip", lambda: claiming.skip(**held))

    @rule(index=picks, reader=readers)
    def restore_and_take_back(self, index, reader):
        exclusions.restore(actor=self.cast.lead, study=self.cast.study, report=self.pick(self.reports, index))
        claiming.take_back_skips(actor=self.readers[reader], study=self.cast.study)

    @rule(index=picks, label=codes, by_reader=st.booleans())
    def adjudicate(self, index, label, by_reader):
        if dispute := self.pick(list(self.cast.study.disputes.order_by("pk")), index):
            answers = dict.fromkeys(dispute.tasks.values_list("task__key", flat=True), label)
            by = self.cast.bob if by_reader else self.cast.judge
            self.attempt("rule", lambda: self.cast.rule(dispute.report, by=by, **answers))

    @rule(index=picks)
    def reopen(self, index):
        report = self.pick(self.reports, index)
        self.attempt(
            "reopen",
            lambda: adjudication.reopen(
                actor=self.cast.judge, study=self.cast.study, report=report, tasks=["a"]
            ),
        )

    @rule(a=codes, unblind=st.booleans())
    def look_at_a_fresh_reading(self, a, unblind):
        self.claim(0)
        self.submit_any_seat_ever_held(-1, a, "0")
        if self.seats:
            self.look(self.reports.index(self.seats[-1].round.report), unblind)

    @rule(index=picks, unblind=st.booleans())
    def look(self, index, unblind):
        report = self.pick(self.reports, index)
        was_blind = self.could_read(self.cast.lead, report) and report.annotations.exists()
        reply = self.lead_api.get(self.cast.api_url(f"reports/{report.public_id}/?unblind={unblind}"))
        assert reply.status_code == (409 if was_blind and not unblind else 200)
        self.outcomes[f"look {reply.status_code}"] += 1
        if reply.status_code == 200 and reply.json()["annotations"]:
            assert not self.could_read(self.cast.lead, report)
        for dispute in self.bob_api.get(self.cast.api_url("disagreements/")).json()["results"]:
            assert not self.could_read(
                self.cast.bob, self.cast.study.reports.get(public_id=dispute["report"]["id"])
            )

    def could_read(self, user, report):
        """Worked out from the history alone, without the lanes that the product goes by."""
        seats = list(Assignment.objects.filter(round__report=report).values_list("state", "annotator"))
        if ("leased", user.pk) in seats:
            return True
        out = {("done", user.pk), ("skipped", user.pk)} & set(seats)
        seen = Exposure.objects.filter(report=report, user=user).exists()
        return not out and not seen and any(state in ("open", "paused") for state, _ in seats)

    @invariant()
    def no_round_has_too_many_readings_or_loses_a_seat(self):
        for round_ in Round.objects.prefetch_related("annotations", "assignments"):
            annotators = [annotation.annotator_id for annotation in round_.annotations.all()]
            assert len(annotators) == len(set(annotators)) <= self.cast.study.readers
            live = [
                s.seat for s in round_.assignments.all() if s.state in ("open", "paused", "leased", "done")
            ]
            assert sorted(live) == list(range(1, self.cast.study.readers + 1))
            assert round_.open == (len(annotators) < self.cast.study.readers)

    @invariant()
    def nothing_is_overwritten(self):
        rows = {
            (model, *row)
            for model in (Answer, Ruling, FinalLabel)
            for row in model.objects.values_list("pk", "task", "label")
        }
        assert self.history <= rows
        self.history = rows

    @invariant()
    def agreement_uses_each_readers_last_blind_answer(self):
        counted = independent_answers(self.cast.study).values_list("annotation", "task__key", "label")
        standing = Annotation.objects.filter(report__excluded=False).values_list("pk", flat=True)
        assert sorted(counted) == sorted(
            (pk, *answer) for pk in standing for answer in self.blind_answers[pk]
        )

    @invariant()
    def a_final_label_is_the_ruling_or_what_all_readers_said(self):
        for final in FinalLabel.objects.filter(current=True):
            rulings = Ruling.objects.filter(
                adjudication__report=final.report_id, task=final.task_id
            ).order_by("pk")
            if final.source == "adjudicated":
                assert final.label == rulings.last().label
            else:
                answers = Answer.objects.filter(
                    annotation__report=final.report_id, task=final.task_id, current=True
                )
                assert [answer.label for answer in answers] == [final.label] * self.cast.study.readers
                assert not rulings.exists()


def test_seats_blindness_and_history_hold_through_random_work(db):
    quick = settings(
        max_examples=10,
        stateful_step_count=25,
        suppress_health_check=list(HealthCheck),
        phases=[Phase.generate],
    )
    run_state_machine_as_test(SmallStudy, settings=quick)
    assert {"submit", "correct", "skip", "exclude", "rule", "reopen", "look 200", "look 409"} <= set(
        SmallStudy.outcomes
    )
