from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from annotation.core.errors import Invalid
from annotation.core.permissions import OPERATOR
from annotation.formats.layouts import Choices
from annotation.importing.reports import import_reports
from annotation.importing.uploads import identifying_columns
from annotation.management.importing import ImportCommand
from annotation.studies.queries import study_named


def _files(given: list[Path]) -> list[Path]:
    # Windows shells leave wildcards to the program.
    return [
        match
        for path in given
        for match in (not path.exists() and path.name and sorted(path.parent.glob(path.name))) or [path]
    ]


class Command(ImportCommand):
    help = (
        "Import reports from CSV, xlsx, JSON, JSON Lines, HL7 v2, FHIR, text files, gzip, zips and folders."
    )

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("study")
        parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
        for name, purpose in [
            ("id", "the report's id at its source; for HL7, a field such as OBR-18"),
            ("patient", "the patient's id, which keeps their reports in one split"),
            ("split", "train, dev or test"),
            ("date", "the report's date"),
        ]:
            parser.add_argument(f"--{name}", default="", metavar="COL", help=purpose)
        for name, purpose in [
            ("text", "the report's text"),
            ("icd", "ICD codes"),
            ("metadata", "a column to keep as it is, not de-identified"),
            ("identifying", "values to remove from the text: names, or COL=TYPE for another type"),
            ("ignore", "a column to leave out"),
        ]:
            parser.add_argument(
                f"--{name}", action="append", default=[], metavar="COL", help=f"{purpose} (repeatable)"
            )
        parser.add_argument(
            "--date-order", choices=["day-first", "month-first"], default="", help="for dates like 01/02/2024"
        )
        parser.add_argument("--no-queue", action="store_true", help="leave the reports in the pool")
        parser.add_argument(
            "--pool-near-duplicates", action="store_true", help="queue all but the near-duplicates"
        )
        parser.add_argument("--dry-run", action="store_true", help="store nothing, and say what would happen")
        self.add_account_arguments(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        if options["dry_run"] and options["skipped"]:
            raise Invalid("A dry run keeps no list of skipped rows. Leave out --skipped or --dry-run.")
        choices = Choices(
            **{name: options[name] for name in ("id", "patient", "split", "date", "date_order", "encoding")},
            text=tuple(options["text"]),
            ignored=tuple(options["ignore"]),
            icd=tuple(options["icd"]),
            metadata=tuple(options["metadata"]),
            identifying=identifying_columns(options["identifying"]),
        )
        with self.progress() as progress:
            import_run = import_reports(
                actor=OPERATOR,
                study=study_named(options["study"]),
                files=_files(options["files"]),
                choices=choices,
                site=options["site"],
                queue=not options["no_queue"],
                pool_near_duplicates=options["pool_near_duplicates"],
                dry_run=options["dry_run"],
                progress=progress,
            )
        import_ = import_run.import_
        if import_.near_duplicates:
            fate = "left in the pool" if import_.pool_near_duplicates else "flagged"
            self.note(
                f"Near-duplicates of the same patient's earlier reports, {fate}: {import_.near_duplicates:,}."
            )
        if import_.not_english:
            self.note(import_.language_warning)
        if import_.without_sections:
            self.note(
                f"Reports with none of the study's sections, to be read whole: {import_.without_sections:,}."
            )
        if options["dry_run"]:
            self.note("This was a dry run, so nothing was stored.")
        self.print_account(import_run, options)
