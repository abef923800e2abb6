"""Which reports a run sends, how large it is, and asking for one."""

from contextlib import suppress
from dataclasses import asdict, dataclass
from datetime import timedelta

from django.db import transaction
from django.db.models import Count, Exists, OuterRef, Q, QuerySet, Sum, TextChoices
from django.db.models.functions import Length
from django.utils import timezone

from annotation import audit
from annotation.core.bulk import among
from annotation.core.errors import Closed, Conflict, Invalid
from annotation.core.locking import lock, needs_lock
from annotation.core.permissions import OPERATOR, Actor, require_role
from annotation.jobs.services import cancel_unfinished, enqueue
from annotation.models import (
    Assignment,
    Job,
    Report,
    Role,
    Round,
    Split,
    Study,
    SuggestionPolicy,
    TextVersion,
)
from annotation.reading.answers import final_labels
from annotation.stats.wording import plural
from modeling.core import job_kinds
from modeling.core.examples import scorable_labels, still_usable, usable_texts
from modeling.language.endpoints import described
from modeling.language.queries import has_answered, job_key, jobs_of, whole_text, why_not_runnable
from modeling.ml.language.failures import TRANSIENT
from modeling.ml.language.prompts import BYTES_PER_TOKEN, tokens_in
from modeling.models import Prompt

TRIAL_REPORTS = 20
MAX_LIMIT = 1_000_000
# A run of more reports or tokens than these must be confirmed.
LARGE_REPORTS, LARGE_TOKENS = 100, 500_000
# While a prompt is active, it answers this many seats from the front of each lane of the queue.
SEATS_AHEAD = 50
PAUSE_AFTER_FAILURE = timedelta(minutes=10)
# The scope of the runs that keep ahead of readers, which nobody asks for.
AHEAD = "ahead"


class Scope(TextChoices):
    TRIAL = "trial", "Labelled training reports, as a trial"
    DEV = "dev", "Labelled validation reports, to compare versions"
    TEST = "test", "Labelled test reports, for the final score"
    QUEUE = "queue", "Training reports that wait for readers"
    POOL = "pool", "Unlabelled training reports, to teach a fast model"
    ALL = "all", "Every report, for a cohort"


class LargeRun(Conflict):
    code = "large_run"


@dataclass(frozen=True)
class Run:
    scope: str
    # Take a random sample of this many. It is the same sample for every version.
    limit: int | None = None
    # Also ask again where the model refused, or its reply was of no use.
    retry: bool = False


@dataclass(frozen=True)
class Size:
    reports: int
    prompt_tokens: int
    most_reply_tokens: int

    @property
    def large(self) -> bool:
        return self.reports > LARGE_REPORTS or self.prompt_tokens > LARGE_TOKENS

    @property
    def sentence(self) -> str:
        return (
            f"This run sends {plural(self.reports, 'report')}. That is up to about {self.prompt_tokens:,} "
            f"tokens, and at most {self.most_reply_tokens:,} more for the replies."
        )


def texts_to_send(prompt: Prompt, run: Run) -> QuerySet[TextVersion]:
    """The served texts in the run's scope that the prompt has not answered yet."""
    if run.scope == AHEAD:
        texts = still_usable(_ahead_of_readers(prompt.study)).filter(current=True)
        settled = prompt.calls.all()
    else:
        texts = _in_scope(prompt, run)
        settled = prompt.calls.none() if run.retry else prompt.calls.exclude(failure__in=TRANSIENT)
    return texts.filter(~has_answered(prompt), ~Exists(settled.filter(text_version=OuterRef("pk"))))


def _in_scope(prompt: Prompt, run: Run) -> QuerySet[TextVersion]:
    if run.scope not in Scope.values:
        raise Invalid(f"Choose which reports to send: {', '.join(Scope.values)}.", "scope")
    if run.limit is not None and not 1 <= run.limit <= MAX_LIMIT:
        raise Invalid(f"A sample has from 1 to {MAX_LIMIT:,} reports.", "limit")
    labelled = Q(Exists(final_labels(prompt.study).filter(report=OuterRef("report"))))
    scorable = Q(Exists(scorable_labels(prompt.study).filter(report=OuterRef("report"))))
    train = Q(report__patient__split=Split.TRAIN)
    wanted = {
        Scope.TRIAL: scorable & train & ~Q(report__patient__in=example_patients(prompt)),
        Scope.DEV: labelled & Q(report__patient__split=Split.DEV),
        Scope.TEST: labelled & Q(report__patient__split=Split.TEST),
        Scope.QUEUE: train & Q(report__state=Report.State.READING),
        Scope.POOL: train & ~labelled,
        Scope.ALL: Q(),
    }[Scope(run.scope)]
    texts = usable_texts(prompt.study).filter(wanted, current=True)
    if limit := run.limit or (TRIAL_REPORTS if run.scope == Scope.TRIAL else None):
        # Public ids are random, so their order is a fixed shuffle.
        shuffled = texts.order_by("report__public_id").values_list("report__public_id", flat=True)
        if last := shuffled[limit - 1 : limit].first():
            return texts.filter(report__public_id__lte=last)
    return texts


def example_patients(prompt: Prompt) -> list[int]:
    """The patients of a prompt's examples. It gives their answers away, so they cannot test it."""
    return list(prompt.examples.values_list("text_version__report__patient", flat=True))


def _ahead_of_readers(study: Study) -> list[int]:
    """The texts that readers will meet next, where they may be shown a suggestion."""
    waiting = Assignment.objects.filter(state=Assignment.State.OPEN).order_by("position", "seat")
    front = [
        seat
        for lane in study.lanes.values_list("pk", flat=True)
        for seat in waiting.filter(lane=lane).values_list("pk", flat=True)[:SEATS_AHEAD]
    ]
    seats = Assignment.objects.filter(
        pk__in=among(front), round__kind=Round.Kind.FIRST, round__report__patient__split=Split.TRAIN
    )
    return [
        text
        for text, policy in seats.values_list("round__text_version", "round__batch__suggestion_policy")
        if (policy or study.suggestion_policy) != SuggestionPolicy.NONE
    ]


def size_of(prompt: Prompt, run: Run) -> Size:
    found = texts_to_send(prompt, run).aggregate(reports=Count("pk"), length=Sum(Length("text"), default=0))
    reports, each = found["reports"], tokens_in(whole_text(prompt) or prompt.text)
    tokens = reports * each + found["length"] // BYTES_PER_TOKEN
    return Size(reports, tokens, reports * prompt.endpoint.reply_tokens)


def request_run(*, actor: Actor, study: Study, prompt: Prompt, run: Run, confirmed: bool = False) -> Job:
    """Asking again resumes a run, since what has been answered is never sent twice."""
    require_role(actor, study, Role.LEAD)
    if reason := why_not_runnable(prompt):
        raise Conflict(reason)
    if not _in_scope(prompt, run).exists():
        raise Conflict(
            f"The study has no such reports yet: {Scope(run.scope).label.partition(',')[0].lower()}."
        )
    size = size_of(prompt, run)
    if size.large and not confirmed:
        raise LargeRun(f"{size.sentence} Confirm to go on.")
    with transaction.atomic():
        lock(study)
        unfinished = jobs_of(prompt).filter(state__in=Job.UNFINISHED)
        if under_way := unfinished.exclude(arguments__run__scope=AHEAD).first():
            if under_way.arguments["run"] == asdict(run):
                return under_way
            raise Conflict(f"Another run of {prompt.name} is under way. Wait for it, or cancel it.")
        cancel_unfinished(unfinished.filter(state=Job.State.QUEUED))
        job = enqueue_run(actor, prompt, run, total=size.reports)
        audit.record(
            actor,
            "prompt.run_requested",
            study,
            source=prompt.source_id,
            scope=run.scope,
            reports=size.reports,
            tokens=size.prompt_tokens,
            **described(prompt.endpoint),
        )
    return job


@needs_lock
def enqueue_run(actor: Actor, prompt: Prompt, run: Run, *, total: int, **progress: int) -> Job:
    """No more than `total` reports are sent, so that a run is never larger than the lead was told."""
    return enqueue(
        actor=actor,
        study=prompt.study,
        title=f"Asking {prompt.endpoint.name} with {prompt.name}",
        kind=job_kinds.ASK_LANGUAGE_MODEL,
        arguments={"prompt": prompt.pk, "run": asdict(run), "total": total, **progress},
        key=job_key(prompt),
    )


def keep_ahead_of_readers() -> None:
    """Have each active prompt answer the front of its queue, so that the cost follows the reading."""
    active = Prompt.objects.filter(source__active=True, study__state=Study.State.OPEN, endpoint__enabled=True)
    for prompt in active.select_related("study", "source", "endpoint"):
        if _is_resting(prompt) or not (total := texts_to_send(prompt, Run(AHEAD)).count()):
            continue
        with suppress(Closed), transaction.atomic():
            lock(prompt.study)
            # If it may not run, its job fails with the reason, which the Models page then shows.
            enqueue_run(OPERATOR, prompt, Run(AHEAD), total=total)


def _is_resting(prompt: Prompt) -> bool:
    latest = jobs_of(prompt).order_by("pk").last()
    if latest is None or latest.state == Job.State.DONE:
        return False
    return latest.finished_at is None or timezone.now() - latest.finished_at < PAUSE_AFTER_FAILURE
