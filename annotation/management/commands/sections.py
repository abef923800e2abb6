from typing import Any

from django.core.management.base import CommandParser

from annotation.core.errors import UserError
from annotation.core.permissions import OPERATOR
from annotation.deid_review.section_queries import sections_in_sample, without_sections
from annotation.deid_review.sections import choose_sections
from annotation.jobs.running import run
from annotation.management.base import OverreadCommand
from annotation.studies.queries import study_named
from annotation.text.sections import SECTIONS


class Command(OverreadCommand):
    help = "Show how many reports have each section, or choose the sections that a study reads and trains on."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("study")
        choice = parser.add_mutually_exclusive_group()
        choice.add_argument("--choose", nargs="+", metavar="SECTION", help=", ".join(SECTIONS))
        choice.add_argument("--whole", action="store_true", help="go back to the whole text")

    def handle(self, *args: Any, **options: Any) -> None:
        study = study_named(options["study"])
        changing = options["choose"] or options["whole"]
        if changing and (
            job := choose_sections(actor=OPERATOR, study=study, sections=options["choose"] or [])
        ):
            self.note("Cutting the reports again.")
            run(job.pk)
            job.refresh_from_db()
            if job.error:
                raise UserError(job.error)
            if not job.finished:
                self.note("A worker has taken this over, so the counts below will still change.")
        sampled, found = sections_in_sample(study)
        for key in SECTIONS:
            self.stdout.write(
                f"{'*' if key in study.sections else ' '} {key:<16}{found[key]:>4} of {sampled} sampled"
            )
        if study.sections:
            lacking, total = without_sections(study).count(), study.reports.count()
            self.stdout.write(
                f"{lacking:,} of {total:,} reports have none of the chosen sections (*) and are served whole."
            )
