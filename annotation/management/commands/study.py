import time
from datetime import date
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from annotation import schemes
from annotation.core.errors import Conflict, Invalid
from annotation.core.permissions import OPERATOR
from annotation.governance import closing, destruction, ethics
from annotation.governance.documents import Sheet, ethics_document, receipt_document
from annotation.governance.ethics_queries import ethics_sheet
from annotation.governance.receipts import receipt, require_receipt
from annotation.jobs import dispatch, running
from annotation.management.base import OverreadCommand
from annotation.management.deid_files import add_reading_arguments
from annotation.management.downloads import save
from annotation.models import Job, Study
from annotation.schemes.sources import left_out_sentences, names_in, read_scheme
from annotation.studies.queries import study_named
from annotation.studies.services import create_study
from deid import MODES


class Command(OverreadCommand):
    help = "Create, list, close or destroy studies, or print their ethics sheet."

    def add_arguments(self, parser: CommandParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        listing = actions.add_parser("list", help="print each study's name, title and state")
        listing.add_argument("--json", action="store_true")
        create = actions.add_parser("create", help="create a study")
        create.add_argument("study", help="a short name, used in addresses and commands")
        create.add_argument(
            "--scheme", required=True, help="head-ct, ams, a TOML file or a REDCap data dictionary"
        )
        create.add_argument(
            "--only",
            action="append",
            default=[],
            metavar="NAME",
            help="a form or field of the dictionary to take",
        )
        create.add_argument("--title", default="")
        create.add_argument("--readers", type=int, default=2, help="readers per report (default 2)")
        create.add_argument(
            "--earlier-reports", type=int, metavar="N", help="show up to N of the patient's earlier reports"
        )
        create.add_argument("--no-deid", action="store_true", help="the text is already free of identifiers")
        create.add_argument(
            "--deid-mode", choices=MODES, help="default: tags; relative gives [DATE 3 days before]"
        )
        add_reading_arguments(create)
        create.add_argument("--synthetic", action="store_true", help="have pages and releases say so")
        create.add_argument("--dev-percent", type=int, default=15, help="patients kept for dev (default 15)")
        create.add_argument(
            "--test-percent", type=int, default=15, help="patients kept for test (default 15)"
        )
        create.add_argument(
            "--retrain-every", type=int, metavar="N", help="new final labels between trainings; 0 for never"
        )
        sheet = actions.add_parser("ethics", help="print the sheet for the ethics board, or fill it in")
        sheet.add_argument("--protocol", help="set the protocol number")
        sheet.add_argument("--retain-until", metavar="YYYY-MM-DD", help="set the retention date, or none")
        close = actions.add_parser("close", help="make a study read-only")
        close.add_argument("--cancel-jobs", action="store_true", help="even if jobs have not ended")
        reopen = actions.add_parser("reopen", help="let a closed study be changed again")
        destroy = actions.add_parser("destroy", help="erase a study for good, or go on doing so")
        destroy.add_argument("--confirm", default="", metavar="STUDY", help="the study's name once more")
        receipt = actions.add_parser("receipt", help="print a destroyed study's receipt")
        for action in (sheet, close, reopen, destroy, receipt):
            action.add_argument("study")
        for action in (sheet, receipt):
            form = action.add_mutually_exclusive_group()
            form.add_argument("--json", action="store_true")
            form.add_argument("--output", type=Path, metavar="FILE", help="write it as HTML, to print")
        destroy.add_argument("--json", action="store_true")

    def handle(self, *args: Any, **options: Any) -> None:
        getattr(self, f"_{options['action']}")(options)

    def _list(self, options: dict[str, Any]) -> None:
        studies = Study.objects.order_by("slug")
        if options["json"]:
            self.print_json({"studies": list(studies.values("slug", "title", "state"))})
        for study in studies:
            if not options["json"]:
                self.stdout.write(f"{study.slug}\t{study.title}\t{study.state}")
            if study.retention_passed and study.state != Study.State.DESTROYED:
                self.note(f"The retention date of {study.slug}, {study.retain_until}, has passed.")

    def _ethics(self, options: dict[str, Any]) -> None:
        # Importing the REST framework takes longer than the other actions do.
        from annotation.governance.api.ethics import EthicsSheetSerializer

        study = study_named(options["study"])
        details = {name: options[name] for name in ethics.DETAILS if options[name] is not None}
        if "retain_until" in details:
            details["retain_until"] = _date(details["retain_until"])
        ethics.update_details(actor=OPERATOR, study=study, **details)
        sheet = ethics_sheet(study)
        self._give(options, EthicsSheetSerializer(sheet).data, ethics_document(sheet))

    def _close(self, options: dict[str, Any]) -> None:
        study = study_named(options["study"])
        closing.close_study(actor=OPERATOR, study=study, cancel_jobs=options["cancel_jobs"])
        self.stdout.write(f"{study.slug} is closed.")

    def _reopen(self, options: dict[str, Any]) -> None:
        study = study_named(options["study"])
        closing.reopen_study(actor=OPERATOR, study=study)
        self.stdout.write(f"{study.slug} is open.")

    def _destroy(self, options: dict[str, Any]) -> None:
        """Destroy a study in this process, unless a worker takes the job first."""
        study = study_named(options["study"], even_destroyed=True)
        if not options["confirm"]:
            raise Invalid(f"Destroying cannot be undone. To go on, add: --confirm {study.slug}")
        destruction.destroy_study(actor=OPERATOR, study=study, confirm=options["confirm"])
        noted = 0
        while not (progress := require_receipt(OPERATOR, study.slug)).finished_at:
            if (erased := progress.rows.get("annotation.Report", 0)) != noted:
                self.note(f"Erased {(noted := erased):,} of {progress.reports:,} reports.")
            dispatch.recover_lapsed()
            job = study.jobs.order_by("pk").last()
            if job and job.finished:
                raise Conflict(f"The destruction stopped. {job.error} Run this again to resume it.")
            if job and job.state == Job.State.QUEUED:
                running.run(job.pk)
            else:
                time.sleep(1)
        self._receipt(options)

    def _receipt(self, options: dict[str, Any]) -> None:
        from annotation.governance.api.ethics import ReceiptSerializer

        found = receipt(require_receipt(OPERATOR, options["study"]))
        self._give(options, ReceiptSerializer(found).data, receipt_document(found))

    def _give(self, options: dict[str, Any], data: object, sheet: Sheet) -> None:
        if options["json"]:
            self.print_json(data)
        elif options.get("output"):
            save([sheet.as_html()], options["output"])
            self.note(f"Wrote {options['output']}.")
        else:
            self.stdout.write(sheet.as_text())

    def _create(self, options: dict[str, Any]) -> None:
        names = ("title", "readers", "dev_percent", "test_percent", "retrain_every", "earlier_reports")
        chosen = {"mode": options["deid_mode"]} | {k: options[k] for k in ("day_first", "patterns_only")}
        scheme = _scheme(options["scheme"], names_in(" ".join(options["only"])))
        study = create_study(
            actor=OPERATOR,
            slug=options["study"],
            scheme=scheme,
            deidentify=not options["no_deid"],
            deid_options={name: value for name, value in chosen.items() if value},
            synthetic=options["synthetic"],
            **{name: options[name] for name in names if options[name] is not None},
        )
        self.stdout.write(f"Created {study.slug}, with the questions {', '.join(study.scheme)}.")
        for sentence in left_out_sentences(scheme):
            self.note(sentence)
        for key, title in study.offered_sections:
            self.note(
                f"Its question is meant for the {title.lower()} alone. To cut notes to that: "
                f"overread sections {study.slug} --choose {key}"
            )


def _scheme(name: str, only: list[str]) -> schemes.Scheme:
    if name in schemes.BUILT_IN:
        return schemes.built_in(name)
    try:
        with Path(name).open("rb") as file:
            return read_scheme(name, file, only)
    except OSError as error:
        built_in = ", ".join(schemes.BUILT_IN)
        raise Invalid(f"{name} cannot be read ({error.strerror}). Give {built_in} or a file.") from None


def _date(given: str) -> date | None:
    try:
        return None if given.lower() in ("", "none") else date.fromisoformat(given)
    except ValueError:
        raise Invalid(f"{given} is not a date. Give one such as 2035-12-31, or none.") from None
