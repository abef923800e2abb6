"""An experiment's cells, and the job that combines them. No model fitted here is ever saved."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import partial

from django.utils import timezone

from annotation import audit
from annotation.core.chunks import chunked
from annotation.core.errors import Conflict
from annotation.jobs.running import JobRun
from annotation.models import Split, Study, TextVersion
from annotation.studies.queries import text_settings
from annotation.text.preparation import prepare_text
from modeling.core.errors import as_user_errors
from modeling.core.examples import corpus, corpus_chunks, examples_by_text, tasks_of
from modeling.core.progress import progress_of
from modeling.experiments.services import advance
from modeling.ml.data import Document
from modeling.ml.experiments.cells import ExperimentData, run_cell
from modeling.ml.experiments.plan import uses_originals
from modeling.ml.experiments.tables import combine
from modeling.ml.rules import Rules
from modeling.models import Experiment
from modeling.versions.score_queries import readers_agreement
from modeling.versions.scores import count_look

CHANGED = (
    "Some of its reports were withdrawn, excluded or corrected while the experiment ran. Start it again."
)


@as_user_errors()
def run_one_cell(run: JobRun) -> None:
    study = run.study
    with run.publishing():
        experiment = study.experiments.get(pk=run.arguments["experiment"])
        cell = experiment.cells.get(pk=run.arguments["cell"])
        if uses_originals(cell.plan):
            audit.record(
                run.actor, "experiment.originals_used", study, experiment=experiment.pk, cell=cell.pk
            )
        advance(experiment)
    result = run_cell(cell.plan, _data(study, experiment, uses_originals(cell.plan)), progress_of(run))
    with run.publishing():
        experiment.refresh_from_db()
        if not experiment.labels:
            raise Conflict(CHANGED)
        cell.result, cell.done = result, True
        cell.save(update_fields=["result", "done"])
        run.finish()
        advance(experiment)


@as_user_errors()
def combine_cells(run: JobRun) -> None:
    study = run.study
    experiment = study.experiments.get(pk=run.arguments["experiment"])
    cells = list(experiment.cells.order_by("pk"))
    if any(cell.result is None for cell in cells):
        raise Conflict(CHANGED)
    human = {key: task["percent_agreement"] for key, task in readers_agreement(study).items()}
    titles = {key: task.title for key, task in study.targets.items()}
    plans, results = [cell.plan for cell in cells], [cell.result or {} for cell in cells]
    experiment.outcome = combine(plans, results, human, titles)
    with run.publishing():
        experiment.labels, experiment.finished_at = [], timezone.now()
        experiment.save(update_fields=["outcome", "labels", "finished_at"])
        experiment.cells.update(result=None)
        count_look(run.actor, study, experiment=experiment)
        run.finish()


def _data(study: Study, experiment: Experiment, with_originals: bool) -> ExperimentData:
    labels = dict(experiment.labels)
    train, dev, test = (examples_by_text(labels, split) for split in Split.values)
    examples = train | dev | test
    if len(examples) != experiment.labelled_reports:
        raise Conflict(CHANGED)
    originals = _originals(study, examples) if with_originals else {}
    return ExperimentData(
        tasks=tasks_of(study),
        train=list(train.values()),
        dev=list(dev.values()),
        test=list(test.values()),
        corpus=partial(corpus, study, experiment.last_report),
        rules={key: Rules.from_json(lists) for key, lists in experiment.rules.items()},
        originals={examples[text_id].id: text for text_id, text in originals.items()},
        original_corpus=partial(_original_corpus, study, experiment.last_report) if with_originals else None,
    )


def _originals(study: Study, text_ids: Collection[int]) -> dict[int, str]:
    """The originals, cut to the study's sections so that the arms differ in de-identification alone."""
    settings, originals = text_settings(study), {}
    for chunk in chunked(text_ids):
        for version in TextVersion.objects.filter(pk__in=chunk).select_related("original"):
            if opened := version.original.unseal():
                originals[version.pk] = prepare_text(opened["text"], settings, spans=[]).text
    return originals


def _original_corpus(study: Study, last_report: int) -> Iterator[Document]:
    for documents in corpus_chunks(study, last_report):
        for text_id, text in _originals(study, documents).items():
            yield replace(documents[text_id], text=text)
