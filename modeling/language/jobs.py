"""A run: sending reports to an endpoint, a few at a time, and keeping each answer as it comes."""

import time
from collections import Counter
from collections.abc import Collection
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import closing
from typing import Any

from django.db import transaction
from django.utils import timezone

from annotation.core.errors import Conflict, Unavailable
from annotation.core.locking import lock_any_state
from annotation.jobs.running import JobRun
from annotation.models import Job, Split, Study
from annotation.reading import suggestions
from annotation.reading.disclosure import Shows, disclose
from annotation.reading.text_answers import deidentified
from modeling.core.examples import still_usable
from modeling.language.endpoints import client_for, described
from modeling.language.queries import may_hold_identifiers, prompts_of, whole_text, why_not_runnable
from modeling.language.runs import AHEAD, Run, Scope, enqueue_run, texts_to_send
from modeling.ml.language.failures import SENTENCES, Cause, EndpointError
from modeling.ml.language.model import LanguageModel, Outcome
from modeling.ml.language.prompts import Answer
from modeling.models import Prompt
from modeling.versions.scores import enqueue_scoring

# Reports enter the audit trail in batches, before they are sent. Batches start small, so that a run which
# fails at once is not recorded as having sent many.
LARGEST_BATCH = 100
FAILURES_IN_A_ROW = 20
# After this long, a run lets other runs that wait go first.
TURN_SECONDS = 120


def ask_language_model(job: JobRun) -> dict[str, Any]:
    study, run = job.study, Run(**job.arguments["run"])
    prompt = prompts_of(study).get(pk=job.arguments["prompt"])
    text_ids = texts_to_send(prompt, run).order_by("pk").values_list("pk", flat=True)
    after, size, continued = job.arguments.get("after", 0), prompt.endpoint.concurrency, None
    with closing(_Sender(job, prompt, text_ids.filter(pk__gt=after).count())) as sender:
        while batch := list(text_ids.filter(pk__gt=after)[: min(size, sender.left)]):
            if continued := _make_way(job, prompt, run, sender, after):
                break
            sender.send(batch)
            after, size = batch[-1], min(2 * size, LARGEST_BATCH)
    with job.publishing():
        if run.scope in (Scope.DEV, Scope.ALL) and not continued:
            enqueue_scoring(job.actor, study, prompt.source, Split.DEV)
    return {"answered": sender.answered, "failed": dict(sender.failed), "continued_by": continued}


def _make_way(job: JobRun, prompt: Prompt, run: Run, sender: "_Sender", after: int) -> int | None:
    """If another run has waited long enough, leave the rest to a new job behind it, and give its id."""
    others = Job.objects.filter(state=Job.State.QUEUED, queue=job.job.queue)
    if run.scope == AHEAD or not sender.has_had_its_turn or not others.exists():
        return None
    with job.publishing():
        rest = enqueue_run(
            job.actor, prompt, run, total=sender.total, done=sender.done, after=after, first=sender.run_id
        )
    return rest.pk


class _Sender:
    """Only its threads talk to the endpoint, and only its caller's thread to the database."""

    def __init__(self, job: JobRun, prompt: Prompt, waiting: int) -> None:
        self.job, self.prompt, self.started = job, prompt, time.monotonic()
        self.total, self.run_id = job.arguments["total"], job.arguments.get("first", job.job.pk)
        self.done = self.done_at_start = max(job.arguments.get("done", 0), self.total - waiting)
        self.answered, self.failed, self.failed_in_a_row = 0, Counter[str](), 0
        self.identifiable = may_hold_identifiers(job.study)
        self._check_allowed()
        self.model = LanguageModel(client_for(prompt.endpoint), prompt.questions, whole_text(prompt) or "")
        self.threads = ThreadPoolExecutor(prompt.endpoint.concurrency)
        self.in_flight: dict[Future[Outcome], int] = {}

    @property
    def left(self) -> int:
        return int(max(self.total - self.done, 0))

    @property
    def has_had_its_turn(self) -> bool:
        return self.done > self.done_at_start and time.monotonic() - self.started >= TURN_SECONDS

    def send(self, text_ids: list[int]) -> None:
        self._check_allowed()
        self._record(text_ids)
        for text_id in text_ids:
            self._wait_until(self.prompt.endpoint.concurrency - 1)
            # A run can take days, so what may be sent is decided at the last moment.
            self._check_allowed()
            if text := still_usable([text_id]).filter(current=True).values_list("text", flat=True).first():
                self.in_flight[self.threads.submit(self.model.ask, text)] = text_id
        self._wait_until(0)

    def close(self) -> None:
        """Requests in flight will be paid for, so their answers are kept even after a cancel."""
        self.threads.shutdown()
        self.model.client.close()
        self._keep([future for future in self.in_flight if not future.exception()])

    def _check_allowed(self) -> None:
        stage = f"Asked about {self.done:,} of {self.total:,} reports"
        self.job.progress(self.done, self.total, stage)
        now = Prompt.objects.select_related("study", "source", "endpoint").get(pk=self.prompt.pk)
        self.identifiable |= not now.study.deidentify
        if reason := why_not_runnable(now, identifiable=self.identifiable):
            raise Conflict(reason)

    def _record(self, text_ids: list[int]) -> None:
        examples = self.prompt.examples.values_list("text_version__report", flat=True)
        with self.job.publishing():
            reports = set(still_usable(text_ids).values_list("report", flat=True))
            disclose(
                self.job.actor,
                self.job.study,
                "prompt.reports_sent",
                reports | set(examples),
                Shows.TEXT,
                source=self.prompt.source_id,
                run=0 if self.job.arguments["run"]["scope"] == AHEAD else self.run_id,
                reports=len(reports),
                examples=self.prompt.example_count,
                deidentified=not self.identifiable,
                **described(self.prompt.endpoint),
            )

    def _wait_until(self, most_in_flight: int) -> None:
        while len(self.in_flight) > most_in_flight:
            try:
                self._keep(wait(self.in_flight, return_when=FIRST_COMPLETED).done)
            except EndpointError as error:
                raise Unavailable(f"{error} Tell an administrator, and then start the run again.") from None
            if self.failed_in_a_row >= FAILURES_IN_A_ROW:
                cause = SENTENCES[Cause(self.failed.most_common(1)[0][0])]
                raise Unavailable(f"The run stopped after {FAILURES_IN_A_ROW} failures in a row. {cause}")

    def _keep(self, finished: Collection[Future[Outcome]]) -> None:
        for future in finished:
            text_id, outcome = self.in_flight.pop(future), future.result()
            failed_before = _store(self.prompt, text_id, outcome)
            self.done += 1
            if not outcome.failure:
                self.answered, self.failed_in_a_row = self.answered + 1, 0
            else:
                self.failed[outcome.failure] += 1
                # A long report, or one that always fails, says nothing of the endpoint.
                self.failed_in_a_row += outcome.failure != Cause.TOO_LONG and not failed_before


@transaction.atomic
def _store(prompt: Prompt, text_id: int, outcome: Outcome) -> bool:
    """Gives whether the text had been asked about before."""
    lock_any_state(prompt.study)
    # The text may have been erased, mended or hidden while the model read it.
    usable = still_usable([text_id]).filter(report__study__state=Study.State.OPEN)
    if (report_id := usable.values_list("report", flat=True).first()) is None:
        return False
    call, is_new = prompt.calls.get_or_create(text_version_id=text_id)
    if is_new or call.failure:
        call.failure, call.served_model, call.at = outcome.failure or "", outcome.model, timezone.now()
        call.unquoted = any(answer.unquoted for answer in outcome.answers.values())
    call.prompt_tokens += outcome.prompt_tokens
    call.reply_tokens += outcome.reply_tokens
    call.seconds += outcome.seconds
    call.save()
    if outcome.answers:
        # A typed answer may hold words that are not the report's, as a reader's may.
        values = {key: answer.value for key, answer in outcome.answers.items() if key in prompt.study.scheme}
        suggested = {
            key: {"label": value, **_quoting(outcome.answers[key])}
            for key, value in deidentified(prompt.study, report_id, values).items()
        }
        suggestions.store(prompt.source, {text_id: suggested})
    return not is_new


def _quoting(answer: Answer) -> dict[str, Any]:
    return suggestions.quoting(answer.quotations, unquoted=answer.unquoted)
