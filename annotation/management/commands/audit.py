from datetime import date
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from annotation.audit.exports import SUFFIXES, export_trail
from annotation.audit.queries import ANONYMOUS, THE_OPERATOR, EventFilter
from annotation.audit.verify import Checkpoint, checkpoints_in, verify
from annotation.core.errors import Conflict, Invalid
from annotation.core.permissions import OPERATOR
from annotation.management.base import OverreadCommand
from annotation.management.downloads import print_chunks, save
from annotation.models import Study
from annotation.reports.finding import public_id_of
from annotation.studies.queries import study_named


class Command(OverreadCommand):
    help = "Verify or export the audit trails: one for each study, and one for the installation."

    def add_arguments(self, parser: CommandParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        check = actions.add_parser("verify", help="check every event, and print each trail's checkpoint")
        check.add_argument("study", nargs="?", help="default: every trail")
        check.add_argument(
            "--against",
            action="append",
            default=[],
            metavar="FILE",
            help="this command's earlier output, or one checkpoint; may be repeated",
        )
        check.add_argument("--json", action="store_true")
        export = actions.add_parser("export", help="write one trail")
        export.add_argument("study", nargs="?", help="default: the installation's trail")
        export.add_argument("--format", choices=SUFFIXES, help="default: the suffix of --output, or jsonl")
        export.add_argument("--output", type=Path, metavar="FILE", help="default: standard output")
        export.add_argument(
            "--actor", default="", metavar="NAME", help=f"a user name, {THE_OPERATOR} or {ANONYMOUS}"
        )
        export.add_argument("--event", default="", help="such as corpus.exported")
        export.add_argument("--report", default="", metavar="ID", help="a public id or an accession number")
        for name, purpose in ("since", "the first day"), ("until", "the last day"):
            export.add_argument(f"--{name}", type=date.fromisoformat, metavar="YYYY-MM-DD", help=purpose)

    def handle(self, *args: Any, **options: Any) -> None:
        study = study_named(options["study"], even_destroyed=True) if options["study"] else None
        if options["action"] == "verify":
            self._verify(study, options)
            return
        output = options["output"]
        suffix = options["format"] or ("csv" if output and output.suffix.lower() == ".csv" else "jsonl")
        wanted = EventFilter(
            report=public_id_of(actor=OPERATOR, study=study, given=options["report"]),
            **{name: options[name] for name in ("actor", "event", "since", "until")},
        )
        chunks = export_trail(actor=OPERATOR, study=study, suffix=suffix, wanted=wanted).chunks
        if output:
            save(chunks, output)
        else:
            print_chunks(chunks, self.stdout)

    def _verify(self, study: Study | None, options: dict[str, Any]) -> None:
        against = [point for given in options["against"] for point in _checkpoints(given)]
        if study and against and all(point.chain != study.pk for point in against):
            raise Invalid(f"None of those checkpoints is of {study.slug}. Give one that is.")
        trails = []
        for verdict in verify(study, against):
            point = str(verdict.checkpoint) if verdict.checkpoint else None
            trails.append(vars(verdict) | {"checkpoint": point})
            if not options["json"]:
                name, state = verdict.study or "(installation)", "BROKEN" if verdict.faults else "intact"
                self.stdout.write(f"{name}\t{state}\t{verdict.events} events\t{point or ''}".rstrip())
                for fault in verdict.faults:
                    self.stdout.write(f"  {fault}")
        intact = not any(trail["faults"] for trail in trails)
        if options["json"]:
            self.print_json({"intact": intact, "trails": trails})
        if not intact:
            raise Conflict(
                "The audit trail has been altered or damaged. Keep the database as it is, and compare it "
                "with a backup."
            )


def _checkpoints(given: str) -> list[Checkpoint]:
    if found := checkpoints_in(given):
        return found
    try:
        # PowerShell redirects output as UTF-16, which is this ASCII with zeros between.
        text = Path(given).read_bytes().replace(b"\0", b"").decode("latin-1")
    except OSError as error:
        raise Invalid(f"{given} is no checkpoint, nor a file that can be read ({error.strerror}).") from None
    if not (found := checkpoints_in(text)):
        raise Invalid(f"{given} holds no checkpoint. Give the saved output of `overread audit verify`.")
    return found
