"""Training a version, judging it against the active one, and publishing it."""

from collections.abc import Sequence
from contextlib import ExitStack
from datetime import datetime
from pathlib import PurePath
from typing import Any

from django.core.files.base import ContentFile
from django.utils import timezone

from annotation.core.checksums import checksum
from annotation.core.chunks import chunked
from annotation.core.errors import Invalid, UserError
from annotation.jobs.running import JobRun
from annotation.models import Report, Split, Study, SuggestionSource
from modeling.core import storage
from modeling.core.errors import as_user_errors
from modeling.core.examples import corpus, examples_in, last_report_id, tasks_of
from modeling.core.progress import progress_of
from modeling.erasure.texts import erased_since
from modeling.ml.curves import learning_curve
from modeling.ml.data import Example, portion
from modeling.ml.embeddings import Embeddings
from modeling.ml.errors import ModelError
from modeling.ml.evaluation import compare
from modeling.ml.kinds import class_of
from modeling.ml.predictor import Predictor, TrainingData
from modeling.ml.presets import PHRASES
from modeling.models import ModelVersion, VectorFile, Workbench
from modeling.rules.queries import current_rules
from modeling.training import embeddings, services
from modeling.versions.jobs.scores import score_model
from modeling.versions.kinds import kind_of
from modeling.versions.queries import active_version, load, preprocessing_of, version_named
from modeling.versions.score_queries import headline, unedited_tasks
from modeling.versions.scores import keep_scores, score_rivals
from modeling.versions.services import add_version, make_active
from modeling.versions.teaching import machine_labels


def train_version(run: JobRun) -> dict[str, Any] | None:
    with as_user_errors(study=run.study):
        return _train_version(run)


def _train_version(run: JobRun) -> dict[str, Any] | None:
    study = run.study
    with run.publishing():
        services.reset_label_count(study)
        services.cancel_waiting_retraining(study)
    if not run.arguments.get("automatic"):
        vectors = study.vector_files.filter(pk=run.arguments["vectors"]).first()
        teacher = study.suggestion_sources.filter(pk=run.arguments.get("teacher") or 0).first()
        try:
            _train(run, run.arguments["choices"], vectors, ModelVersion.Origin.ASKED, teacher)
        except ModelError as error:
            if not vectors:
                raise
            sentence = str(error).replace(PurePath(str(vectors.file)).name, vectors.name)
            embeddings.discard_if_unused(vectors)
            raise Invalid(sentence) from None
    elif sentence := services.labels_lacking(study):
        # Early in a study this is the normal state of things, and no failure.
        return {"waiting": sentence}
    elif (active := active_version(study)) and active.trained_here:
        _train(
            run, services.choices_of(active), active.vectors, ModelVersion.Origin.AUTOMATIC, _teacher(active)
        )
    else:
        _train(run, {}, None, ModelVersion.Origin.AUTOMATIC)
    return None


def _teacher(version: ModelVersion) -> SuggestionSource | None:
    """Its teacher, unless that may remember reports that have since been erased."""
    teacher = version.teacher
    return teacher if teacher and (teacher.outside or not teacher.version.flagged_at) else None


def _train(
    run: JobRun,
    choices: dict[str, Any],
    vectors: VectorFile | None,
    origin: str,
    teacher: SuggestionSource | None = None,
) -> None:
    study, started, progress = run.study, timezone.now(), progress_of(run)
    progress(0, "Reading the labels")
    train_examples, dev = examples_in(study, Split.TRAIN), examples_in(study, Split.DEV)
    last_report, earlier, rules = last_report_id(study), _kept_embeddings(study), current_rules(study)
    settings = services.settings_for(study, choices, vectors, rules)
    taught = machine_labels(study, teacher, portion(progress, 0, 0.1)) if teacher else []
    data = TrainingData(
        tasks=tasks_of(study),
        train=train_examples,
        dev=dev,
        corpus=corpus(study, last_report),
        machine_labels=taught,
        embeddings=earlier,
    )
    model = class_of(settings.model).fit(data, settings, portion(progress, 0.1 if teacher else 0, 0.95))
    only_rules = model.summary.settings["model"] == PHRASES
    scores = {Split.DEV: score_model(study, model, Split.DEV, unedited_tasks(study) if only_rules else ())}
    if run.arguments.get("test"):
        scores[Split.TEST] = score_model(study, model, Split.TEST)
    content = ContentFile(model.save())
    learnt = model.embeddings if model.embeddings is not earlier else None
    fields = {
        "origin": origin,
        "checksum": checksum(content),
        "summary": model.summary.to_json(),
        "preprocessing": preprocessing_of(study),
        "vectors": vectors,
        "built_on": rules,
        "teacher": teacher,
        "taught_reports": len(taught),
        "reused_embeddings": earlier is not None and model.embeddings is earlier,
        # Rules and lists that were only written hold nothing of any report.
        "last_report": last_report if model.summary.corpus_reports else 0,
        "labelled_reports": _report_ids([*train_examples, *dev]) if model.summary.corpus_reports else [],
    }

    with ExitStack() as saved:
        fields["file"] = saved.enter_context(storage.saving(study, "model.zip", content))
        embeddings_file = ""
        if learnt and learnt.method in ("skipgram", "cbow"):
            packed = ContentFile(learnt.to_bytes())
            embeddings_file = saved.enter_context(storage.saving(study, "embeddings.zip", packed))
        # Comparing is too slow to do under the lock, so it is done again if the active source has changed.
        while True:
            rival = _active_source(study)
            wins, verdict = _judge(model, rival, dev)
            with run.publishing():
                if _active_source(study) != rival:
                    continue
                if rules != current_rules(study) and "model" not in (
                    task.shows for task in model.summary.tasks.values()
                ):
                    wins, verdict = (
                        False,
                        "It did not become active, since the rules changed while it trained.",
                    )
                version = add_version(
                    run.actor,
                    study,
                    **fields,
                    verdict=verdict,
                    flagged_at=timezone.now() if erased_since(study, started) else None,
                    seconds=(timezone.now() - started).total_seconds(),
                )
                for split, card in scores.items():
                    keep_scores(run.actor, version.source, split, card)
                if embeddings_file:
                    _keep_embeddings(study, embeddings_file, started)
                if wins:
                    make_active(run.actor, study, version.source)
                score_rivals(run.actor, study)
                run.finish(headline(version))
                return


def _active_source(study: Study) -> SuggestionSource | None:
    return study.suggestion_sources.filter(active=True).first()


def _judge(model: Predictor, rival: SuggestionSource | None, dev: Sequence[Example]) -> tuple[bool, str]:
    if rival is None:
        return True, "It became active, since no other model was."
    if rival.outside:
        return False, f"It did not become active, since a lead had chosen {kind_of(rival).noun} for readers."
    title = rival.version.title
    try:
        active = load(rival.version)
    except UserError:
        return True, f"It replaced {title}, whose file could not be read."
    comparison = compare(model, active, dev)
    outcome = "replaced" if comparison.no_worse else "did not replace"
    return comparison.no_worse, f"It {outcome} {title}. {comparison.reason}"


def _report_ids(examples: Sequence[Example]) -> list[int]:
    return sorted(
        pk
        for chunk in chunked(example.id for example in examples)
        for pk in Report.objects.filter(public_id__in=chunk).values_list("pk", flat=True)
    )


def _kept_embeddings(study: Study) -> Embeddings | None:
    kept = Workbench.of(study).embeddings
    if not kept:
        return None
    try:
        with kept.open("rb") as file:
            return Embeddings.from_bytes(file.read())
    except (OSError, ModelError):  # They only save time, and can be learnt again.
        return None


def _keep_embeddings(study: Study, stored: str, started: datetime) -> None:
    workbench = Workbench.of(study)
    if workbench.text_erased_at and workbench.text_erased_at >= started:
        storage.delete_on_commit(stored)
        return
    storage.delete_on_commit(workbench.embeddings.name)
    workbench.embeddings = stored
    workbench.save()


@as_user_errors()
def draw_learning_curve(run: JobRun) -> None:
    """Compute a learning curve with the version's settings and the study's present labels."""
    study = run.study
    version = version_named(study, run.arguments["version"])
    version.learning_curve = learning_curve(
        tasks_of(study),
        examples_in(study, Split.TRAIN),
        examples_in(study, Split.DEV),
        corpus(study, last_report_id(study)),
        services.settings_for(study, services.choices_of(version), version.vectors, current_rules(study)),
        progress_of(run),
        embeddings=_kept_embeddings(study),
    )
    with run.publishing():
        version.save(update_fields=["learning_curve"])
