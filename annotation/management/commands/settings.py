import argparse
from typing import Any

from django.core.management.base import CommandParser
from django.db import models

import deid
from annotation.core.permissions import OPERATOR
from annotation.deid_review.settings import deid_settings, update_deid_settings
from annotation.deid_review.text_versions import refresh_texts
from annotation.management.base import ActionCommand, given_options, study_actions
from annotation.models import Study
from annotation.studies.api.studies import StudySerializer
from annotation.studies.services import SETTINGS, update_settings

_SWITCH = argparse.BooleanOptionalAction
_DEID = ("deidentify", "mode", "day_first", "patterns_only", "always", "never", "transformer")


class Command(ActionCommand):
    help = "Print a study's settings, or those of its de-identification, after changing any that are given."

    def add_arguments(self, parser: CommandParser) -> None:
        action = study_actions(parser)
        reading = action("study", "how reports are read")
        for name in SETTINGS:
            field, flag = Study._meta.get_field(name), f"--{name.replace('_', '-')}"
            if isinstance(field, models.BooleanField):
                reading.add_argument(flag, action=_SWITCH)
            elif isinstance(field, models.Field):
                kind = int if isinstance(field, models.IntegerField) else str
                reading.add_argument(flag, type=kind, choices=dict(field.flatchoices) or None)
        removing = action("deid", "how identifiers are removed")
        for flag in ("--deidentify", "--day-first", "--patterns-only"):
            removing.add_argument(flag, action=_SWITCH)
        removing.add_argument("--mode", choices=deid.MODES)
        removing.add_argument(
            "--always", nargs="*", action="extend", metavar="TERM", help="the whole list to remove"
        )
        removing.add_argument(
            "--never", nargs="*", action="extend", metavar="TERM", help="the whole list to keep"
        )
        removing.add_argument("--transformer", metavar="NAME", help="empty for none")
        removing.add_argument("--again", action="store_true", help="de-identify the stored reports again")

    def _study(self, study: Study, options: dict[str, Any]) -> None:
        if changes := given_options(options, SETTINGS):
            update_settings(actor=OPERATOR, study=study, **changes)
        self.print_facts(options, StudySerializer(study).data)

    def _deid(self, study: Study, options: dict[str, Any]) -> None:
        if changes := given_options(options, _DEID):
            update_deid_settings(actor=OPERATOR, study=study, **changes)
        if options["again"]:
            self.run_here(refresh_texts(actor=OPERATOR, study=study))
        elif changes and study.reports.exists():
            self.note("The stored reports keep their text until you add --again.")
        self.print_facts(options, deid_settings(study))
