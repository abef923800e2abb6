"""Ranking the train split's final labels, and reopening the most suspect."""

import secrets
from collections.abc import Sequence

from annotation import audit
from annotation.adjudication.services import send_for_second_look
from annotation.core.chunks import chunked
from annotation.core.errors import Conflict
from annotation.core.permissions import as_user
from annotation.jobs.running import JobRun
from annotation.models import FinalLabel, Split, Study
from annotation.reading.answers import final_labels
from modeling.core.errors import as_user_errors
from modeling.core.examples import examples_in, tasks_of
from modeling.core.progress import progress_of
from modeling.ml.second_looks import MIN_CASES, Doubt, rank_labels, with_controls
from modeling.models import SecondLook
from modeling.second_looks.queries import RULED, looks_of


@as_user_errors()
def check_labels(run: JobRun) -> None:
    study, size, seed = run.study, run.arguments["size"], secrets.randbelow(10**9)
    tasks = [task for task in tasks_of(study) if task.key in (run.arguments["tasks"] or study.scheme)]
    # Not dev either: mending only the labels that a model disputes would flatter the scores that choose it.
    ranked = rank_labels(tasks, examples_in(study, Split.TRAIN), seed, progress_of(run))
    ruled = set(
        looks_of(study).filter(outcome__in=RULED).values_list("report__public_id", "task__key", "ruled")
    )
    ranked = [doubt for doubt in ranked if (doubt.example.id, doubt.task, doubt.label) not in ruled]
    if not ranked:
        raise Conflict(
            f"No training label is left to rank. Each has had a second look or has under {MIN_CASES} cases."
        )
    chosen = with_controls(ranked, size, round(size * run.arguments["control_percent"] / 100), seed)

    with run.publishing():
        finals = _still_final(study, [doubt for doubt, _ in chosen])
        sent = [
            (doubt, control, final)
            for doubt, control in chosen
            if (final := finals.get((doubt.example.id, doubt.task, doubt.label)))
        ]
        check = study.label_checks.create(
            labels_ranked=len(ranked),
            labels_doubted=sum(doubt.predicted != doubt.label for doubt in ranked),
            seed=seed,
            created_by=as_user(run.actor),
        )
        reopenings = send_for_second_look(run.actor, study, [final for _, _, final in sent])
        SecondLook.objects.bulk_create(
            SecondLook(
                label_check=check,
                report_id=final.report_id,
                task_id=final.task_id,
                reopening=reopening,
                label=final.label,
                source=final.source,
                predicted=doubt.predicted,
                probability=doubt.probability,
                control=control,
            )
            for (doubt, control, final), reopening in zip(sent, reopenings, strict=True)
        )
        audit.record(run.actor, "second_looks.sent", study, check=check.pk, labels=len(sent))
        run.finish(
            {
                "check": check.pk,
                "labels_ranked": check.labels_ranked,
                "labels_doubted": check.labels_doubted,
                "sent": len(sent),
                "controls": sum(control for _, control, _ in sent),
            }
        )


def _still_final(study: Study, doubts: Sequence[Doubt]) -> dict[tuple[str, str, str], FinalLabel]:
    """The labels that are still final, since one may have changed while the model was at work."""
    finals = final_labels(study).filter(report__hidden=False).select_related("report", "task")
    return {
        (final.report.public_id, final.task.key, final.label): final
        for ids in chunked(doubt.example.id for doubt in doubts)
        for final in finals.filter(report__public_id__in=ids)
    }
