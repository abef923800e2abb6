from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from annotation.core.permissions import OPERATOR
from annotation.importing.labels import import_labels
from annotation.management.importing import ImportCommand
from annotation.studies.queries import study_named


class Command(ImportCommand):
    help = "Import readings and final labels from a table, a REDCap export or Label Studio's JSON."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("study")
        parser.add_argument("file", type=Path)
        parser.add_argument(
            "--id", default="", metavar="COL", help="the column with source ids or public ids"
        )
        self.add_account_arguments(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        study = study_named(options["study"])
        with self.progress() as progress:
            import_run = import_labels(
                actor=OPERATOR, study=study, file=options["file"], id_column=options["id"], progress=progress
            )
        self.print_account(import_run, options)
