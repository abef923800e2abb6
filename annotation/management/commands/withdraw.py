from dataclasses import asdict
from typing import Any

from django.core.management.base import CommandParser

from annotation.core import text_index
from annotation.core.errors import Conflict
from annotation.core.permissions import OPERATOR
from annotation.governance.withdrawal import preview_withdrawal, withdraw_patient
from annotation.governance.withdrawal_queries import KINDS
from annotation.management.base import OverreadCommand
from annotation.studies.queries import study_named


class Command(OverreadCommand):
    help = "Erase a patient's reports, answers and suggestions for good, and keep them out of later imports."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("study")
        names = parser.add_mutually_exclusive_group(required=True)
        for kind, meaning in KINDS.items():
            names.add_argument(f"--{kind.replace('_', '-')}", metavar="ID", help=meaning.lower())
        parser.add_argument("--site", default="", metavar="NAME", help="needed if several sites use that id")
        parser.add_argument(
            "--yes", action="store_true", help="go ahead; without it, say what would be erased"
        )
        parser.add_argument("--json", action="store_true")

    def handle(self, *args: Any, **options: Any) -> None:
        study = study_named(options["study"])
        [kind] = [kind for kind in KINDS if options[kind] is not None]
        act = withdraw_patient if options["yes"] else preview_withdrawal
        erasure = act(actor=OPERATOR, study=study, kind=kind, given=options[kind], site=options["site"])
        if not options["yes"] and not erasure.already_withdrawn:
            raise Conflict(f"{erasure.prospect} It cannot be undone. Add --yes to go ahead.")
        text_index.forget_all_erased()
        if options["json"]:
            self.print_json(asdict(erasure))
        else:
            self.stdout.write(erasure.outcome)
