from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from annotation.core import change_times
from annotation.core.errors import Invalid
from annotation.core.permissions import OPERATOR
from annotation.exporting.analysis import ROWS, Layout, layout_from
from annotation.exporting.crosswalk import crosswalk
from annotation.exporting.selection import Selection, contents_from, selection_from
from annotation.exporting.services import export
from annotation.management.base import OverreadCommand
from annotation.management.downloads import add_corpus_options, print_chunks, save
from annotation.studies.queries import study_named
from annotation.writers.analysis_formats import CORPUS_FORMATS


class Command(OverreadCommand):
    help = "Write the corpus: by default, the reports that have at least one final label."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("study")
        parser.add_argument(
            "--format", choices=CORPUS_FORMATS, help="default: the suffix of --output, or jsonl"
        )
        parser.add_argument("--output", type=Path, metavar="FILE", help="default: standard output")
        add_corpus_options(parser, answers_by_default="in JSON Lines only")
        parser.add_argument("--rows", choices=ROWS, help="a table for analysis, with a row for each")
        parser.add_argument("--names", action="store_true", help="a table for analysis, with labels by name")
        parser.add_argument("--source-ids", action="store_true", help="add each report's id in its source")
        parser.add_argument(
            "--crosswalk",
            action="store_true",
            help="in place of the corpus, every report's true ids and date",
        )

    def handle(self, *args: Any, **options: Any) -> None:
        study, output = study_named(options["study"]), options["output"]
        named = (each for each in CORPUS_FORMATS if output and output.name.lower().endswith(f".{each}"))
        suffix, layout = options["format"] or next(named, "jsonl"), layout_from(options)
        if CORPUS_FORMATS[suffix].binary and not output:
            raise Invalid(f"{CORPUS_FORMATS[suffix].title} is not text. Name a file for it with --output.")
        selection, began = selection_from(options), change_times.as_of(study)
        if options["crosswalk"]:
            chosen = options["metadata"] or options["answers"] or layout != Layout()
            if chosen or selection not in (Selection(), Selection("all")):
                raise Invalid("The crosswalk lists every report. It takes only --format and --output.")
            download = crosswalk(actor=OPERATOR, study=study, suffix=suffix)
        else:
            contents = contents_from(options, answers=suffix == "jsonl" and layout == Layout())
            download = export(
                actor=OPERATOR,
                study=study,
                suffix=suffix,
                selection=selection,
                contents=contents,
                layout=layout,
            )
        if output:
            save(download.chunks, output)
        else:
            print_chunks(download.chunks, self.stdout)
        if counts := download.counts:
            self.note(
                f"Exported {counts.reports:,} report{'s' * (counts.reports != 1)}. {counts.left_out}".strip()
            )
            if selection.changed_since:
                self.note(f"For what changes from now on: --changed-since {began.isoformat()}")
            typed = [key for key, question in study.questions.items() if question.may_identify]
            if typed and not options["text_answers"]:
                self.note(
                    f"The typed answers to {', '.join(typed)} are left out. Add --text-answers for them."
                )
