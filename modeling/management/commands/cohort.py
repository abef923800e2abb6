from argparse import ArgumentParser
from dataclasses import asdict
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from annotation.core import change_times
from annotation.core.errors import Invalid, UserError
from annotation.core.permissions import OPERATOR
from annotation.management.downloads import print_chunks, save
from annotation.models import Batch, Study
from annotation.studies.queries import study_named
from annotation.writers.formats import FORMATS
from annotation.writers.shapes import Contents
from modeling.cohorts import runs
from modeling.cohorts import services as cohorts
from modeling.cohorts.queries import LEVELS, ORIGINS, PATIENT, Census, filter_from
from modeling.cohorts.run_queries import (
    classification_for_patients,
    classification_to_use,
    classifications_of,
    jobs_of,
    model_address,
    run_status,
    source_to_use,
)
from modeling.management.base import JobCommand
from modeling.prevalence.services import SAMPLE_SIZE, draw_sample


def _add_filter(parser: ArgumentParser, *, levels: bool) -> None:
    parser.add_argument("--model-version", default="", metavar="V", help="default: the latest to classify")
    parser.add_argument(
        "--label", action="append", metavar="TASK=LABEL", help="final, or else predicted; may be repeated"
    )
    parser.add_argument("--min-probability", type=float, metavar="P", help="of the labels named")
    parser.add_argument("--max-probability", type=float, metavar="P")
    parser.add_argument("--origin", choices=ORIGINS, help="only those that pass on this kind of label")
    parser.add_argument("--split", action="append", help="only train, dev or test; may be repeated")
    parser.add_argument("--changed-since", metavar="TIME", help="only reports changed or classified since")
    if levels:
        parser.add_argument("--level", choices=LEVELS, help="default: report")
        parser.add_argument("--min-reports", type=int, metavar="N", help="that a patient must have passing")


def _chosen(study: Study, options: dict[str, Any]) -> dict[str, Any]:
    wanted = filter_from(study, options)
    find = classification_for_patients if wanted.level == PATIENT else classification_to_use
    return {"classification": find(study, options["model_version"]), "wanted": wanted}


class Command(JobCommand):
    help = "Classify every report with a model, then filter, export or send some to readers."

    def add_arguments(self, parser: CommandParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        parsers = {}
        for name, purpose in (
            ("classify", "classify every report, or go on after a cancellation"),
            ("status", "list the classifications and their progress"),
            ("cancel", "stop classifying; what is done is kept"),
            ("count", "count the reports and patients that pass a filter"),
            ("export", "write those that pass, with the origin of each label"),
            ("send", "queue the train reports that pass and that the model is least sure of"),
            ("sample", "queue a random sample of the pool, from which to estimate prevalence"),
        ):
            parsers[name] = actions.add_parser(name, help=purpose, description=purpose)
            parsers[name].add_argument("study")
        parsers["classify"].add_argument("--model-version", default="", metavar="V", help="default: active")
        parsers["classify"].add_argument("--no-wait", action="store_true", help="leave it to the workers")
        for name in ("count", "export", "send"):
            _add_filter(parsers[name], levels=name != "send")
        export = parsers["export"]
        export.add_argument("--format", choices=FORMATS, help="default: the suffix of --output, or jsonl")
        export.add_argument("--output", type=Path, metavar="FILE", help="default: standard output")
        export.add_argument("--text", action="store_true", help="add each report's text")
        export.add_argument(
            "--metadata", action="append", metavar="NAME", help="add a column; may be repeated"
        )
        export.add_argument("--names", action="store_true", help="give labels by name, not by code")
        export.add_argument("--source-ids", action="store_true", help="add the source's ids")
        for name, size in (("send", 100), ("sample", SAMPLE_SIZE)):
            parsers[name].add_argument("--size", type=int, default=size, metavar="N", help=f"default: {size}")
        parsers["sample"].add_argument("--seed", type=int, metavar="N")
        for name in ("classify", "status", "count", "send", "sample"):
            parsers[name].add_argument("--json", action="store_true")

    def handle(self, *args: Any, **options: Any) -> None:
        getattr(self, f"_{options['action']}")(study_named(options["study"]), options)

    def _classify(self, study: Study, options: dict[str, Any]) -> None:
        source = source_to_use(study, options["model_version"])
        classification = runs.classify(actor=OPERATOR, study=study, source=source)

        def heading() -> str:
            now = run_status(classification)
            return f"{now.done:,} of {now.reports:,} reports. "

        if not options["no_wait"]:
            self.wait_for_jobs(jobs_of(classification), heading)
        now = run_status(classification)
        if now.state == "stopped":
            raise UserError(f"{now.error} Run this command again to go on from where it stopped.")
        if options["json"]:
            self.print_json({"model": source.address, **asdict(now)})
        else:
            doing = "Classified" if now.state == "done" else "The workers will classify"
            self.stdout.write(f"{doing} {now.reports:,} reports with {source.name}.")

    def _status(self, study: Study, options: dict[str, Any]) -> None:
        rows = [
            {"model": each.source.address, **asdict(run_status(each))} for each in classifications_of(study)
        ]
        if options["json"]:
            self.print_json(rows)
        elif rows:
            self.print_table([list(rows[0]), *(list(row.values()) for row in rows)])
        else:
            self.note(f"Nothing has been classified. Run `overread cohort classify {study.slug}`.")

    def _cancel(self, study: Study, options: dict[str, Any]) -> None:
        runs.cancel(actor=OPERATOR, study=study)
        self.stdout.write(f"Cancelled. `overread cohort classify {study.slug}` goes on from here.")

    def _count(self, study: Study, options: dict[str, Any]) -> None:
        census = Census(**_chosen(study, options))
        counts = {"model": model_address(census.classification), **census.count._asdict()}
        if options["json"]:
            self.print_json(counts)
        else:
            self.print_table(list(counts.items()))

    def _export(self, study: Study, options: dict[str, Any]) -> None:
        output = options["output"]
        named = output.suffix[1:].lower() if output else ""
        suffix = options["format"] or (named if named in FORMATS else "jsonl")
        if FORMATS[suffix].binary and not output:
            raise Invalid(f"{FORMATS[suffix].title} is not text. Name a file for it with --output.")
        contents = Contents(options["text"], False, options["source_ids"], tuple(options["metadata"] or ()))
        began = change_times.as_of(study)
        chosen = _chosen(study, options)
        download, count = cohorts.export_cohort(
            actor=OPERATOR, **chosen, suffix=suffix, contents=contents, names=options["names"]
        )
        if output:
            save(download.chunks, output)
        else:
            print_chunks(download.chunks, self.stdout)
        left_out = "".join(f" {sentence}" for sentence in count.left_out)
        self.note(
            f"Exported {chosen['wanted'].level}s: {count.final:,} on final labels, "
            f"and {count.predicted:,} on predictions.{left_out}"
        )
        if chosen["wanted"].changed_since:
            self.note(f"For what changes from now on: --changed-since {began.isoformat()}")

    def _send(self, study: Study, options: dict[str, Any]) -> None:
        batch = cohorts.send_uncertain(actor=OPERATOR, **_chosen(study, options), size=options["size"])
        self._say_queued(batch, options)

    def _sample(self, study: Study, options: dict[str, Any]) -> None:
        batch = draw_sample(actor=OPERATOR, study=study, size=options["size"], seed=options["seed"])
        self._say_queued(batch, options)

    def _say_queued(self, batch: Batch, options: dict[str, Any]) -> None:
        reports = batch.items.count()
        if options["json"]:
            self.print_json({"batch": batch.pk, "reports": reports})
        else:
            self.stdout.write(f"Queued {reports:,} report{'s' * (reports != 1)} as batch {batch.pk}.")
