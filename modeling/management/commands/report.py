from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from annotation.core.errors import Invalid
from annotation.core.permissions import OPERATOR
from annotation.management.base import OverreadCommand
from annotation.management.downloads import save
from annotation.studies.queries import study_named
from modeling.study_report.services import DEFAULT_MIN_CELL, download, make_report


class Command(OverreadCommand):
    help = "Write the study report: its flow, cohort, agreement, scores, prevalence and draft methods."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("study")
        form = parser.add_mutually_exclusive_group()
        form.add_argument(
            "--output",
            type=Path,
            metavar="FILE",
            help="FILE.html, or FILE.zip to have each table as a CSV file too (default: STUDY-report.html)",
        )
        form.add_argument("--json", action="store_true", help="print its tables and methods instead")
        parser.add_argument("--model-version", metavar="V", help="by default the active model")
        parser.add_argument(
            "--metadata",
            action="append",
            metavar="NAME",
            help="break down by this column alone; may be repeated",
        )
        parser.add_argument(
            "--min-cell",
            type=int,
            default=DEFAULT_MIN_CELL,
            metavar="N",
            help=f"hide counts of patients' characteristics below N (default {DEFAULT_MIN_CELL})",
        )

    def handle(self, *args: Any, **options: Any) -> None:
        study = study_named(options["study"])
        output = options["output"] or Path(f"{study.slug}-report.html")
        suffix = output.suffix.lower().removeprefix(".")
        if suffix not in ("html", "htm", "zip"):
            raise Invalid("Give an --output that ends in .html or .zip. For a PDF, print the HTML file.")
        document = make_report(
            actor=OPERATOR,
            study=study,
            min_cell=options["min_cell"],
            metadata=options["metadata"] or (),
            model_version=options["model_version"],
        )
        if options["json"]:
            self.print_json(document.as_json())
        else:
            save(download(document, suffix).chunks, output)
            self.stdout.write(f"Wrote {output}.")
