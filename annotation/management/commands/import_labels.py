from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from annotation.management.importing import ImportCommand
from annotation.permissions import OPERATOR
from annotation.selectors.studies import study_named
from annotation.services.import_labels import import_labels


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
            ledger = import_labels(
                actor=OPERATOR, study=study, file=options["file"], id_column=options["id"], progress=progress
            )
        self.print_account(ledger, options)
