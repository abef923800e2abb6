"""One draw: train reports that a model is least sure of, and a random share of dev and test reports."""

import random
import secrets
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from annotation import audit
from annotation.batches.growing_samples import Growth, grow, plan_growth
from annotation.batches.queries import pool
from annotation.core.chunks import chunked
from annotation.core.errors import Conflict
from annotation.core.permissions import as_user
from annotation.jobs.running import JobRun
from annotation.models import Batch, Report, Split, Study
from annotation.reading.new_batches import create_batch
from annotation.reading.queueing import queue_reports
from modeling.active_learning.doubts import doubts_of_rules
from modeling.active_learning.queries import BY_LOT, HELD_OUT, describe_draw, totals, train_pool
from modeling.active_learning.services import EMPTY_POOL, halt
from modeling.core.errors import as_user_errors
from modeling.core.examples import CHUNK, documents_by_text, examples_in, tasks_of, usable_texts
from modeling.core.progress import progress_of
from modeling.ml.active_learning import choose, quick_model
from modeling.ml.data import Document, Example, Progress, portion
from modeling.ml.dataset import distinct, trainable
from modeling.ml.predictor import Choices, Predictor
from modeling.ml.presets import RULES
from modeling.models import ActiveDraw, ModelVersion, StandingQueue
from modeling.rules.queries import current_rules, rulebook_in
from modeling.versions.queries import active_version, load

# These two keep a draw's cost the same in a study of any size.
MAX_CANDIDATES = 10_000
MAX_TAKEN = 20_000
# A version that learnt from less than this share of today's labels would ask again for what it was given.
FRESH_SHARE = 0.8
_TRIES = 3


@dataclass(frozen=True)
class _Choice:
    report_ids: list[int]
    version: ModelVersion | None
    frame: dict[str, Any]


@as_user_errors()
def draw(run: JobRun) -> None:
    study, size = run.study, run.arguments["size"]
    for _ in range(_TRIES):
        before = totals(study)
        growth = _random_share(run, before["chosen"] + before["random"])
        choice = _choose(study, size - len(growth.report_ids), progress_of(run))
        drawn = [*growth.report_ids, *choice.report_ids]
        with run.publishing():
            if run.arguments["standing"] and not StandingQueue.of(study).running:
                return
            in_pool = sum(pool(study).filter(pk__in=ids).count() for ids in chunked(drawn))
            if in_pool == len(drawn) and totals(study) == before:
                run.finish(describe_draw(_publish(run, before["draws"] + 1, choice, growth)))
                return
    raise Conflict("The unassigned reports kept changing while they were being chosen. Draw again.")


def _random_share(run: JobRun, drawn_before: int) -> Growth:
    """How many reports to draw at random. It rounds over all draws, so that small ones keep the share."""
    share, study = run.arguments["random_percent"] / 100, run.study
    size = round((drawn_before + run.arguments["size"]) * share) - round(drawn_before * share)
    latest = study.active_draws.exclude(sample=None).order_by("pk").last()
    return plan_growth(study, latest.sample if latest else None, HELD_OUT, size, run.arguments["settings"])


def _choose(study: Study, size: int, progress: Progress) -> _Choice:
    if not size:
        return _Choice([], None, {})
    progress(0, "Reading the labels")
    seed, labelled = secrets.randbelow(10**9), examples_in(study, Split.TRAIN)
    in_pool = list(train_pool(study).order_by("pk").values_list("pk", flat=True))
    candidates = dict(
        _documents(study, random.Random(seed).sample(in_pool, min(len(in_pool), MAX_CANDIDATES)))
    )
    if not candidates:
        raise Conflict(EMPTY_POOL)

    version = _fit_version(study, labelled)
    rulebook = rulebook_in(current_rules(study))
    model: Predictor | None
    if version:
        model, chosen_by = load(version), f"Version {version.number}"
    else:
        dev = examples_in(study, Split.DEV)
        model = quick_model(tasks_of(study), labelled, dev, portion(progress, 0, 0.3), rulebook=rulebook)
        chosen_by = f"A linear model of {len(labelled):,} labelled reports" if model else BY_LOT
    report_ids, documents = list(candidates), list(candidates.values())
    choices = _choices(model, documents, portion(progress, 0.3, 0.9)) if model else {}
    probabilities = {
        key: each.probabilities for key, each in choices.items() if each.probabilities is not None
    }
    if by_rules := [key for key in choices if key not in probabilities]:
        probabilities |= doubts_of_rules(rulebook.only(by_rules), documents)
        if len(by_rules) == len(probabilities):
            chosen_by = "The rules"

    progress(0.9, "Leaving out near-copies")
    taken = study.reports.filter(patient__split=Split.TRAIN).exclude(state=Report.State.POOL)
    taken_ids = list(taken.order_by("-pk").values_list("pk", flat=True)[:MAX_TAKEN])
    seen = (document for _, document in _documents(study, taken_ids))
    places = choose(model.tasks if model else [], documents, probabilities, labelled, seen, size, seed)
    if not places:
        raise Conflict(
            "The unassigned training reports are near-copies of those already put before readers. "
            "Import more, or draw them at random under Batches."
        )
    frame = {
        "size": len(places),
        "splits": [Split.TRAIN.value],
        "seed": seed,
        "pool": len(in_pool),
        "candidates": len(candidates),
        "last_report": in_pool[-1],
        "chosen_by": chosen_by,
    }
    return _Choice([report_ids[place] for place in places], version, frame)


def _fit_version(study: Study, labelled: Sequence[Example]) -> ModelVersion | None:
    """The active version, if it has probabilities, knows most labels and answers what can be learnt."""
    version, texts = active_version(study), distinct(labelled)
    if version is None or version.summary["settings"]["model"] in RULES or version.answered_by_rules:
        return None
    learnable = {task.key for task in trainable(tasks_of(study), texts)[0]}
    fresh = version.summary["train_reports"] >= FRESH_SHARE * len(texts)
    return version if fresh and learnable <= version.summary["tasks"].keys() else None


def _documents(study: Study, report_ids: Iterable[int]) -> Iterator[tuple[int, Document]]:
    for chunk in chunked(report_ids, CHUNK):
        texts = usable_texts(study).filter(report__in=chunk, current=True).order_by("report")
        reports = dict(texts.values_list("pk", "report"))
        yield from ((reports[pk], found) for pk, found in documents_by_text(texts).items() if pk in reports)


def _choices(model: Predictor, documents: Sequence[Document], progress: Progress) -> dict[str, Choices]:
    def watched() -> Iterator[Document]:
        for done, document in enumerate(documents):
            progress(done / len(documents), f"Classifying {len(documents):,} training reports")
            yield document

    return model.choices(watched())


def _publish(run: JobRun, number: int, choice: _Choice, growth: Growth) -> ActiveDraw:
    study, actor, settings = run.study, run.actor, run.arguments["settings"]
    sample = batch = None
    if growth.report_ids:
        sample = grow(actor, study, growth, f"Random validation and test, from draw {number}", settings)
    if choice.report_ids:
        name = f"Active learning, draw {number}"
        batch = create_batch(
            actor, study, name=name, method=Batch.Method.ACTIVE, frame=choice.frame, **settings
        )
        queue_reports(study, batch, choice.report_ids)
    made = study.active_draws.create(
        batch=batch,
        chosen=len(choice.report_ids),
        sample=sample,
        random=len(growth.report_ids),
        version=choice.version,
        standing=run.arguments["standing"],
        created_by=as_user(actor),
    )
    audit.record(actor, "active_learning.drawn", study, draw=made.pk, chosen=made.chosen, random=made.random)
    queue = StandingQueue.of(study)
    if made.standing and queue.budget is not None:
        queue.budget = max(queue.budget - made.chosen - made.random, 0)
        queue.save()
        if not queue.budget:
            halt(actor, queue, "It has drawn all of its budget.")
    return made
