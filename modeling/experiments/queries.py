from dataclasses import dataclass
from typing import Any

from django.db.models import Q, QuerySet

from annotation.core.errors import NotFound
from annotation.jobs import fan_out
from annotation.models import Job, Original, Study
from annotation.writers.delimited import write_csv
from annotation.writers.shapes import FlatTable
from modeling.models import Experiment


@dataclass(frozen=True)
class ExperimentStatus:
    state: str  # running, stopped or done
    done: int
    cells: int
    error: str = ""


def experiments_of(study: Study) -> QuerySet[Experiment]:
    return study.experiments.defer("labels").order_by("-pk")


def experiment_numbered(study: Study, number: int) -> Experiment:
    if found := experiments_of(study).filter(pk=number).first():
        return found
    raise NotFound("This study has no such experiment.")


def jobs_of(experiment: Experiment) -> QuerySet[Job]:
    cells = experiment.cells.exclude(job=None).values("job")
    return Job.objects.filter(Q(pk__in=cells) | Q(combined_experiments=experiment))


def experiment_status(experiment: Experiment) -> ExperimentStatus:
    state, error = fan_out.state_of(jobs_of(experiment), done=bool(experiment.finished_at))
    return ExperimentStatus(
        state, experiment.cells.filter(done=True).count(), experiment.cells.count(), error
    )


def has_originals(study: Study) -> bool:
    """Whether every labelled report has a text from before de-identification."""
    labelled = Original.objects.filter(
        report__study=study, text_versions__current=True, report__final_labels__current=True
    )
    return study.deidentify and not labelled.filter(sealed=None).exists()


def table_named(experiment: Experiment, key: str) -> dict[str, Any]:
    tables = {table["key"]: table for table in experiment.outcome["tables"]} if experiment.outcome else {}
    if key not in tables:
        cure = f"Its tables are: {', '.join(tables)}." if tables else "It has not finished."
        raise NotFound(f"The experiment has no such table. {cure}")
    return dict(tables[key])


def as_csv(table: dict[str, Any]) -> bytes:
    return b"".join(write_csv(FlatTable(dict.fromkeys(table["columns"], str), [table["rows"]])))
