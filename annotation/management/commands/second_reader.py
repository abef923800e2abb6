from typing import Any

from django.core.management.base import CommandParser

from annotation.core.permissions import OPERATOR
from annotation.management.base import OverreadCommand
from annotation.models import ModelReading
from annotation.second_reader.queries import error_sentence, figures, saved_sentence
from annotation.second_reader.services import configure
from annotation.studies.queries import study_named


class Command(OverreadCommand):
    help = (
        "Let the active model be the second reader of train reports, or print what it has saved and missed."
    )

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("study")
        switch = parser.add_mutually_exclusive_group()
        switch.add_argument("--on", dest="enabled", action="store_const", const=True)
        switch.add_argument("--off", dest="enabled", action="store_const", const=False)
        parser.add_argument(
            "--check-percent", type=int, metavar="N", help="the share of its agreements that a person checks"
        )
        parser.add_argument("--json", action="store_true")

    def handle(self, *args: Any, **options: Any) -> None:
        study = study_named(options["study"])
        if changes := {
            name: options[name] for name in ("enabled", "check_percent") if options[name] is not None
        }:
            configure(actor=OPERATOR, study=study, **changes)
        found = figures(study)
        if study.second_reader and not study.suggestion_sources.filter(active=True).exists():
            self.note("No model is active, so a second person still reads every report.")
        if options["json"]:
            self.print_json(found)
            return
        state = f"on, with {study.check_percent}% checked" if study.second_reader else "off"
        self.stdout.write(f"A model as second reader is {state}.")
        if any(found["outcomes"].values()):
            for outcome in ModelReading.Outcome:
                self.stdout.write(f"{found['outcomes'][outcome]:9,}  {outcome.label}")
            self.stdout.write(f"{saved_sentence(found)} {error_sentence(found)}")
