from dataclasses import fields
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from annotation.core.permissions import OPERATOR
from annotation.formats.label_choices import LabelChoices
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
        parser.add_argument(
            "--annotator",
            default="",
            metavar="COL",
            help="the column that names each row's reader; or sheets or columns, if their names do; or none",
        )
        parser.add_argument(
            "--blank-annotator",
            choices=["above", "final"],
            default="",
            help="whether a row with no reader is that of the reader above, or a final label",
        )
        parser.add_argument(
            "--include-incomplete",
            action="store_true",
            help="also import REDCap forms that are not marked Complete",
        )
        self.add_account_arguments(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        study = study_named(options["study"])
        choices = LabelChoices(**{field.name: options[field.name] for field in fields(LabelChoices)})
        with self.progress() as progress:
            import_run = import_labels(
                actor=OPERATOR,
                study=study,
                file=options["file"],
                choices=choices,
                site=options["site"],
                progress=progress,
            )
        self.print_account(import_run, options)
