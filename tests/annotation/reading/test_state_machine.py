"""Random histories of a small study, after every step of which the design's first rules must hold.

OVERREAD_HISTORIES sets how many are explored.
"""

import os
import random
from collections import Counter, defaultdict
from contextlib import suppress
from datetime import timedelta

from django.db import transaction
from django.utils import timezone
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule, run_state_machine_as_test

import deid
from annotation import schemes
from annotation.adjudication import services as adjudication
from annotation.batches import services as batches
from annotation.core.errors import Conflict, Invalid, NotAllowed, NotFound
from annotation.deid_review import corrections, leaks
from annotation.models import Annotation, Answer, Assignment, Exposure, FinalLabel, Round, Ruling, TextVersion
from annotation.reading import claiming, exclusions, submitting, suggestions
from annotation.reading.answers import independent_answers
from annotation.reading.retiring import read_again
from annotation.studies import members
from annotation.studies.guidelines import publish_guideline
from annotation.studies.scheme_changes import update_scheme
from tests.harness.cast import Cast

LABELS = [{"code": "0", "name": "No"}, {"code": "1", "name": "Yes"}]
LEAKED = "zebra"
readers, picks, codes = st.integers(0, 2), st.integers(0, 99), st.sampled_from("01")


def tasks(keys):
    return [{"key": key, "title": key, "labels": LABELS} for key in keys]


class SmallStudy(RuleBasedStateMachine):
    """Three readers, of whom one is also the lead, one also adjudicates, and one comes and goes."""

    outcomes = Counter()

    def __init__(self):
        super().__init__()
        random.seed(0)
        self.rollback = transaction.atomic()
        self.rollback.__enter__()
        self.seats, self.history, self.blind_answers, self.mended = [], set(), {}, set()
        # By report and reader, the tasks for which they saw a suggestion and have not answered since.
        self.suggested = defaultdict(set)

    def teardown(self):
        transaction.set_rollback(True)
        self.rollback.__exit__(None, None, None)

    @initialize(seats=st.sampled_from([2, 2, 3, 1]), own_rulings=st.booleans())
    def begin(self, seats, own_rulings):
        scheme = schemes.Scheme(schemes.check_tasks(tasks("ab")))
        self.cast = cast = Cast(scheme, readers=seats, readers_may_adjudicate=own_rulings, blind_percent=0)
        self.readers = [cast.ann, cast.join("bob", "adjudicator"), cast.join("lead", "annotator")]
        self.reports = cast.add_reports([f"{LEAKED} stripes in series {n}" for n in range(4)], split="train")
        self.lead = {"actor": cast.lead, "study": cast.study}
        self.lead_api, self.bob_api = cast.api(cast.lead), cast.api(cast.bob)
        source = cast.study.suggestion_sources.create(name="v1")
        suggestions.store(source, {text.pk: {"a": {"label": "1"}} for text in TextVersion.objects.all()})
        suggestions.activate(source)

    def attempt(self, name, action, refusals=(Conflict, NotAllowed, NotFound)):
        with suppress(*refusals):
            result = action()
            self.outcomes[name] += 1
            return result

    def pick(self, items, index):
        return items[index % len(items)] if items else None

    def saw_answers_since(self, user, report_id, moment):
        return Exposure.objects.filter(report=report_id, user=user, last_at__gte=moment).exists()

    def note_blind_answers(self, annotation, ruled=()):
        for answer in annotation.answers.filter(current=True).select_related("task"):
            seen = self.saw_answers_since(annotation.annotator, annotation.report_id, answer.task.created_at)
            if not seen and answer.task_id not in ruled:
                self.blind_answers[annotation.pk, answer.task.key] = answer.label

    def barred(self, user, round_):
        """A first round bars whoever saw answers since its tasks were asked; a re-read, since it opened."""
        asked = min(self.cast.study.scheme[key].created_at for key in round_.tasks)
        since = asked if round_.kind == "first" else round_.created_at
        return self.saw_answers_since(user, round_.report_id, since)

    @rule(reader=readers)
    def ask_for_the_next(self, reader):
        self.claim(reader)

    def claim(self, reader):
        if seat := self.attempt("claim", lambda: self.cast.claim(self.readers[reader])):
            assert not self.barred(seat.annotator, seat.round)
            assert seat.round.report_id not in self.mended or LEAKED not in seat.text_version.text
            if seat.suggestion:
                self.suggested[seat.round.report_id, seat.annotator_id] |= set(seat.tasks)
            self.seats.append(seat)
        return seat

    @rule(index=picks, a=codes, b=codes)
    def submit_any_seat_ever_held(self, index, a, b):
        if not (seat := self.pick(self.seats, index)):
            return
        seat.refresh_from_db()
        first_time = seat.state != "done"
        annotation = self.attempt("submit", lambda: self.cast.submit(seat.annotator, seat, a=a, b=b))
        if annotation and first_time:
            self.note_blind_answers(annotation)
            suggested = self.suggested[annotation.report_id, seat.annotator_id]
            assert annotation.assisted or suggested.isdisjoint(seat.tasks)
            suggested -= set(seat.tasks)

    @rule(first=readers, labels=st.lists(codes, min_size=3, max_size=3))
    def each_reader_reads(self, first, labels):
        for offset, label in enumerate(labels):
            self.claim((first + offset) % 3)
            self.submit_any_seat_ever_held(-1, label, "0")

    @rule(index=picks, a=codes, on_page=st.booleans())
    def correct(self, index, a, on_page):
        if annotation := self.pick(list(Annotation.objects.order_by("pk")), index):
            seat = annotation.assignment
            given = submitting.Reading(self.cast.answers(seat.tasks, a=a))
            if self.attempt(
                "correct",
                lambda: submitting.correct(**self.held(seat), reading=given, after_ruling=on_page),
            ):
                ruled = Ruling.objects.filter(
                    adjudication__report=annotation.report_id,
                    adjudication__kind="ruling",
                    adjudication__created_at__gte=annotation.created_at,
                )
                self.note_blind_answers(annotation, set(ruled.values_list("task", flat=True)))

    def held(self, seat):
        return {"actor": seat.annotator, "study": self.cast.study, "assignment_id": seat.pk}

    @rule()
    def expire(self):
        Assignment.objects.filter(state="leased").update(lease_ends_at=timezone.now() - timedelta(seconds=1))

    @rule(reader=readers, exclude=st.booleans())
    def skip_or_exclude(self, reader, exclude):
        if not (seat := self.claim(reader)):
            return
        if exclude:
            self.attempt("exclude", lambda: exclusions.exclude_assigned(**self.held(seat), reason="other"))
        else:
            self.attempt("skip", lambda: claiming.skip(**self.held(seat)))

    @rule(index=picks)
    def undo_a_skip(self, index):
        if seat := self.pick(list(Assignment.objects.filter(state="skipped").order_by("pk")), index):
            self.attempt("undo skip", lambda: claiming.undo_skip(**self.held(seat)))
            self.claim(self.readers.index(seat.annotator))

    @rule(index=picks, reader=readers)
    def restore_and_take_back(self, index, reader):
        exclusions.restore(**self.lead, report=self.pick(self.reports, index))
        self.attempt(
            "take back", lambda: claiming.take_back_skips(actor=self.readers[reader], study=self.cast.study)
        )

    @rule(index=picks, reader=readers, redraw=st.booleans())
    def return_a_batch(self, index, reader, redraw):
        self.skip_or_exclude(reader, exclude=False)
        batch = self.pick(list(self.cast.study.batches.order_by("pk")), index)
        begun = Round.objects.filter(open=True, report__annotations__round__batch=batch)
        waiting = set(begun)
        self.outcomes["return"] += bool(batches.return_unread(**self.lead, batch=batch))
        assert set(begun.all()) == waiting
        if redraw:
            self.draw_the_pool()

    @rule()
    def draw_the_pool(self):
        draw = batches.Draw(self.cast.study.reports.filter(state="pool").count(), seed=0)
        self.attempt("draw", lambda: batches.draw_batch(**self.lead, draw=draw), [Invalid])

    @rule(index=picks)
    def have_read_again(self, index):
        if annotation := self.pick(list(Annotation.objects.order_by("pk")), index):
            self.attempt("re-read", lambda: read_again(**self.lead, report=annotation.report))

    @rule()
    def add_a_task(self):
        keys = "abcd"[: len(self.cast.study.scheme) + 1]
        self.attempt("new task", lambda: update_scheme(**self.lead, tasks=tasks(keys)))

    @rule(key=st.sampled_from("ab"), earlier=st.sampled_from(["keep", "pilot", "reread"]))
    def change_the_guideline(self, key, earlier):
        text = {"general": f"Version {self.cast.study.guidelines.count()}", "by_task": {}}
        publish_guideline(**self.lead, **text, changed_tasks=[key], earlier_answers=earlier)
        self.outcomes[earlier] += 1

    @rule(index=picks, mend=st.booleans())
    def leak_and_mend(self, index, mend):
        report = self.pick(self.reports, index)
        if report.pk in self.mended:
            return
        leaks.report_leak(**self.lead, report=report)
        if mend:
            corrections.mend(
                **self.lead, report=report, spans=[deid.Span(0, len(LEAKED), "NAME")], text_version=1
            )
            self.mended.add(report.pk)
            self.outcomes["mend"] += 1

    @rule(retire=st.booleans(), comes_back=st.booleans())
    def leave(self, retire, comes_back):
        ann = {"membership": self.cast.study.memberships.get(user=self.cast.ann), "roles": ["annotator"]}
        members.update_member(**self.lead, **ann, active=False, retire_answers=retire)
        self.outcomes["leave"] += Answer.objects.filter(retired="left").exists()
        if comes_back:
            members.update_member(**self.lead, **ann)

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
        was_blind = self.could_read(self.cast.lead, report)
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
        for round_ in report.rounds.exclude(Round.CANCELLED):
            seats = set(round_.assignments.values_list("state", "annotator"))
            if ("leased", user.pk) in seats:
                return True
            out = {("done", user.pk), ("skipped", user.pk)} & seats
            free = any(state in Assignment.UNCLAIMED for state, _ in seats)
            if free and not out and not self.barred(user, round_):
                return True
        return False

    @invariant()
    def no_round_has_too_many_readings_or_loses_a_seat(self):
        wanted = self.cast.study.readers
        left = set(Answer.objects.filter(retired="left").values_list("annotation__assignment", flat=True))
        seats = defaultdict(list)
        for pk, round_id, state, annotator in Assignment.objects.values_list(
            "pk", "round", "state", "annotator"
        ):
            seats[round_id].append(("left" if pk in left else state, annotator))
        for round_id, is_open, asked in Round.objects.values_list("pk", "open", "open_tasks"):
            annotators = [annotator for state, annotator in seats[round_id] if state in ("done", "left")]
            done = sum(state == "done" for state, _ in seats[round_id])
            pending = sum(state in Assignment.PENDING for state, _ in seats[round_id])
            assert len(annotators) == len(set(annotators))
            assert done + pending == wanted if asked else done + pending <= wanted
            assert is_open == bool(pending)

    @invariant()
    def at_most_one_reader_of_a_round_is_assisted(self):
        rounds = list(Annotation.objects.filter(assisted=True).values_list("round", flat=True))
        assert len(rounds) == len(set(rounds))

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
        standing = Answer.objects.filter(annotation__report__excluded=False, current=True, retired="")
        blind = self.blind_answers.keys() & set(standing.values_list("annotation", "task__key"))
        assert sorted(counted) == sorted((*answer, self.blind_answers[answer]) for answer in blind)

    @invariant()
    def a_final_label_is_the_ruling_or_what_all_readers_said(self):
        rulings = Ruling.objects.filter(retired=False).order_by("pk")
        ruled = {
            (pk, task): label
            for pk, task, label in rulings.values_list("adjudication__report", "task", "label")
        }
        said = defaultdict(list)
        answers = Answer.objects.filter(current=True, retired="")
        for pk, task, label in answers.values_list("annotation__report", "task", "label"):
            said[pk, task].append(label)
        for final in FinalLabel.objects.filter(current=True):
            key = (final.report_id, final.task_id)
            if final.source == "adjudicated":
                assert final.label == ruled[key]
            else:
                assert said[key] == [final.label] * self.cast.study.readers
                assert key not in ruled


def test_seats_blindness_and_history_hold_through_random_work(db):
    quick = settings(
        max_examples=int(os.environ.get("OVERREAD_HISTORIES", 30)),
        stateful_step_count=40,
        suppress_health_check=list(HealthCheck),
        phases=[Phase.generate],
    )
    run_state_machine_as_test(SmallStudy, settings=quick)
    expected = {
        "submit", "correct", "skip", "undo skip", "exclude", "rule", "reopen", "look 200", "look 409",
        "return", "draw", "re-read", "new task", "pilot", "reread", "mend", "leave",
    }  # fmt: skip
    assert expected - set(+SmallStudy.outcomes) == set()
