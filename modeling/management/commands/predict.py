from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from annotation.core.chunks import chunked
from annotation.core.errors import Invalid
from annotation.formats.errors import FormatError
from annotation.formats.layouts import Choices
from annotation.formats.record import Record, Skipped
from annotation.formats.reports import ReportFiles
from annotation.management.base import OverreadCommand
from annotation.studies.queries import study_named
from modeling.versions.predictions import predict_records
from modeling.versions.queries import version_to_use


class Command(OverreadCommand):
    help = "Print a JSON line of suggestions for each report in a file. Nothing is stored."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("study")
        parser.add_argument("file", type=Path, help="anything that `overread import` reads")
        parser.add_argument(
            "--model-version", metavar="V", help="a number, or rules, in place of the active one"
        )
        parser.add_argument("--explain", action="store_true", help="add attention and evidence")
        parser.add_argument("--id", metavar="COL", default="")
        parser.add_argument("--text", metavar="COL", action="append", default=[])
        parser.add_argument("--patient", metavar="COL", default="")
        parser.add_argument("--icd", metavar="COL", action="append", default=[])

    def handle(self, *arguments: Any, **options: Any) -> None:
        study = study_named(options["study"])
        version = version_to_use(study, options["model_version"])
        for key in version.withheld:
            self.note(f"{key}: {version.summary['tasks'][key]['reason']}")
        choices = Choices(
            id=options["id"],
            text=tuple(options["text"]),
            patient=options["patient"],
            icd=tuple(options["icd"]),
        )
        try:
            with ReportFiles([options["file"]], choices) as files:
                for records in chunked(self._records(files), 256):
                    for line in predict_records(study, version, records, explain=options["explain"]):
                        if isinstance(line, Skipped):
                            self.note(f"Skipped {line}")
                        else:
                            self.print_json(line)
        except FormatError as error:
            raise Invalid(str(error)) from None

    def _records(self, items: Iterable[Record | Skipped]) -> Iterator[Record]:
        for item in items:
            if isinstance(item, Skipped):
                self.note(f"Skipped {item}")
            else:
                yield item
