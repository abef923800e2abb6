import json
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from annotation.core.errors import Invalid, UserError
from annotation.core.permissions import OPERATOR
from annotation.management.downloads import save
from annotation.models import Study
from annotation.studies.queries import study_named
from modeling.core.plots import interval_plot
from modeling.experiments import services as experiments
from modeling.experiments.queries import (
    as_csv,
    experiment_numbered,
    experiment_status,
    experiments_of,
    jobs_of,
)
from modeling.experiments.services import DEFAULTS
from modeling.management.base import JobCommand
from modeling.ml.experiments.plan import EXPERIMENTS
from modeling.models import Experiment


class Command(JobCommand):
    help = "Rerun a published study on this one. It counts as a look at the test split."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("study")
        parser.add_argument("name", choices=EXPERIMENTS)
        listed = "; ".join(f"{name}: {', '.join(options)}" for name, options in DEFAULTS.items())
        parser.add_argument("--set", action="append", default=[], metavar="OPTION=VALUE,...", help=listed)
        parser.add_argument("--afresh", action="store_true", help="do not resume an unfinished run")
        parser.add_argument(
            "--output", type=Path, metavar="FOLDER", help="for tables as CSV and plots as SVG"
        )
        parser.add_argument("--json", action="store_true")

    def handle(self, *arguments: Any, **options: Any) -> None:
        study, name, folder = study_named(options["study"]), options["name"], options["output"]
        chosen = experiments.completed_options(study, name, dict(_option(name, s) for s in options["set"]))
        if folder:
            try:
                folder.mkdir(parents=True, exist_ok=True)
            except OSError as error:
                raise Invalid(f"{folder} cannot be made ({error.strerror}). Give another --output.") from None
        experiment = self._begin(study, name, chosen, afresh=options["afresh"])
        self.wait_for_jobs(
            jobs_of(experiment),
            lambda: "{0.done} of {0.cells} cells done. ".format(experiment_status(experiment)),
        )

        experiment = experiment_numbered(study, experiment.pk)
        if experiment.outcome is None:
            cure = "The same command resumes it, and --afresh starts it again."
            raise UserError(f"The experiment stopped. {experiment_status(experiment).error} {cure}")
        outcome = experiment.outcome
        if folder:
            for table in outcome["tables"]:
                save([as_csv(table)], folder / f"{name}-{table['key']}.csv")
            for number, plot in enumerate(outcome["plots"], 1):
                save([interval_plot(plot).standalone().encode()], folder / f"{name}-plot-{number}.svg")
        if options["json"]:
            self.print_json({"experiment": experiment.pk, **outcome})
        else:
            for table in outcome["tables"]:
                self.stdout.write(f"{table['title']}\n{table['note']}\n\n")
                self.print_table([table["columns"], *table["rows"]])
                self.stdout.write("")
            for warning in outcome["warnings"]:
                self.stdout.write(warning)

    def _begin(self, study: Study, name: str, chosen: dict[str, Any], *, afresh: bool) -> Experiment:
        latest = experiments_of(study).filter(name=name).first()
        if afresh or latest is None or latest.finished_at or latest.options != chosen:
            return experiments.start_experiment(actor=OPERATOR, study=study, name=name, options=chosen)
        experiments.resume_experiment(actor=OPERATOR, study=study, experiment=latest)
        self.note(f"Resuming experiment {latest.pk}, with the labels that it began with.")
        return latest


def _option(experiment: str, setting: str) -> tuple[str, Any]:
    name, _, written = setting.partition("=")
    name = name.strip().replace("-", "_")
    values = [_value(each.strip()) for each in written.split(",") if each.strip()]
    if isinstance(DEFAULTS[experiment].get(name), tuple):
        return name, values
    if len(values) != 1:
        raise Invalid(f"Give the option {name} one value, as in --set seed=1.")
    return name, values[0]


def _value(written: str) -> Any:
    try:
        return json.loads(written)
    except ValueError:
        return written
