from typing import Any

from django.core.management.base import CommandParser

from annotation.studies.queries import study_named
from modeling.management.base import JobCommand
from modeling.prevalence.estimates import prevalence
from modeling.prevalence.wording import percent, with_interval


class Command(JobCommand):
    help = "Estimate how common each label is in the cohort, from a random sample and a model's predictions."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("study")
        parser.add_argument(
            "--batch", type=int, metavar="N", help="default: the sample with most reports to check a model"
        )
        parser.add_argument(
            "--model-version", default="", metavar="V", help="default: the one that has seen least of it"
        )
        parser.add_argument("--json", action="store_true")

    def handle(self, *args: Any, **options: Any) -> None:
        study = study_named(options["study"])
        found = prevalence(study, model=options["model_version"], batch=options["batch"])
        if options["json"]:
            self.print_json(found)
            return
        rows, reasons = (
            [["task", "label", "prediction-powered (95% CI)", "labels only", "raw count", "n"]],
            [],
        )
        for key, task in found["tasks"].items():
            for code, label in task["labels"].items():
                estimates, raw = (label["prediction_powered"], label["labels_only"]), label["raw"]
                counted = f"{percent(raw['value'])} ({raw['count']:,})"
                rows.append(
                    [key, f"{code} {label['name']}", *map(with_interval, estimates), counted, task["n"]]
                )
                reasons += [f"{key}: {each['reason']}" for each in estimates if "reason" in each]
        if found["tasks"]:
            self.print_table(rows)
        if not found["model"]:
            self.note(f"{found['reason']} Run `overread cohort classify {study.slug}`.")
        elif not found["batch"]:
            self.note(f"{found['reason']} `overread cohort sample {study.slug}` draws one.")
        else:
            self.note(f"From batch {found['batch']['id']} and the predictions of {found['model']}.")
            for sentence in dict.fromkeys([*reasons, *found["notes"]]):
                self.note(sentence)
