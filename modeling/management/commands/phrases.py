from typing import Any

from django.core.management.base import CommandParser

from annotation.core.permissions import OPERATOR
from annotation.management.base import OverreadCommand
from annotation.studies.queries import study_named
from modeling.phrases.queries import describe, lagging
from modeling.phrases.services import switch_rules


class Command(OverreadCommand):
    help = "Print the rules that suggest labels with no training, or turn them on or off."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("study")
        switch = parser.add_mutually_exclusive_group()
        switch.add_argument(
            "--on", action="store_const", const=True, help="use the phrases and starter rules"
        )
        switch.add_argument("--off", dest="on", action="store_const", const=False, help="phrases are kept")
        parser.add_argument("--json", action="store_true")

    def handle(self, *arguments: Any, **options: Any) -> None:
        study = study_named(options["study"])
        if options["on"] is not None:
            switch_rules(actor=OPERATOR, study=study, on=options["on"])
        if sentence := lagging(study):
            self.note(sentence)
        rules = describe(study)
        if options["json"]:
            self.print_json(rules)
            return
        self.stdout.write(
            "The rules are on."
            if rules["on"]
            else "No rules are in use. Turn them on with --on, or write phrases under Phrases."
        )
        for key, task in rules["tasks"].items():
            parts = [f"{code} = {', '.join(listed)}" for code, listed in task["phrases"].items()]
            self.stdout.write(f"{key}: {'; '.join(['starter rules'] * task['starter'] + parts) or 'none'}")
