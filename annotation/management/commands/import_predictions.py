from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from annotation.core.permissions import OPERATOR
from annotation.formats.label_choices import LabelChoices
from annotation.importing.predictions import import_predictions
from annotation.management.importing import ImportCommand
from annotation.studies.queries import study_named


class Command(ImportCommand):
    help = "Import an outside model's predictions as suggestions."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("study")
        parser.add_argument("file", type=Path)
        parser.add_argument("--name", required=True, help="what to call the model")
        parser.add_argument("--show", action="store_true", help="show its suggestions to readers")
        parser.add_argument(
            "--id", default="", metavar="COL", help="the column with source ids or public ids"
        )
        self.add_account_arguments(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        with self.progress() as progress:
            import_run = import_predictions(
                actor=OPERATOR,
                study=study_named(options["study"]),
                file=options["file"],
                name=options["name"],
                show=options["show"],
                choices=LabelChoices(id=options["id"], encoding=options["encoding"]),
                site=options["site"],
                progress=progress,
            )
        self.print_account(import_run, options)
