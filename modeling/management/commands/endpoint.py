import sys
from argparse import BooleanOptionalAction
from contextlib import closing
from getpass import getpass
from typing import Any

from django.core.management.base import CommandParser

from annotation.core.errors import Unavailable
from annotation.core.permissions import OPERATOR
from annotation.questions import question_of
from modeling.core.errors import as_user_errors
from modeling.language import endpoints
from modeling.management.base import JobCommand
from modeling.ml.language.failures import SENTENCES
from modeling.ml.language.prompts import write_prompt
from modeling.models import Endpoint

_LISTED = ("name", "model", "url", *endpoints.SETTINGS)
_TASK = {
    "key": "fracture",
    "title": "Is there a fracture?",
    "labels": [{"code": c, "name": c} for c in ("no", "yes")],
}


class Command(JobCommand):
    help = "List, add, change or check the language models that leads may send reports to."

    def add_arguments(self, parser: CommandParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        actions.add_parser("list", help="list the endpoints").add_argument("--json", action="store_true")
        add = actions.add_parser("add", help="add an OpenAI-compatible endpoint")
        change = actions.add_parser("change", help="change its key or limits, or disable it")
        check = actions.add_parser("check", help="ask it about one made-up sentence")
        for action in (add, change, check):
            action.add_argument("name")
        add.add_argument("url", help="such as http://localhost:8080/v1")
        add.add_argument("model", help="as the server names it")
        for action in (add, change):
            action.add_argument("--key", action="store_true", help="ask for its key, or read it from a pipe")
            action.add_argument(
                "--context-tokens", type=int, metavar="N", help="what the server really holds"
            )
            action.add_argument("--reply-tokens", type=int, metavar="N", help="the longest reply")
            action.add_argument("--concurrency", type=int, metavar="N", help="requests at once")
            action.add_argument("--timeout-seconds", type=int, metavar="N")
            action.add_argument("--reasoning", action=BooleanOptionalAction, help="of OpenAI or Azure")
            action.add_argument("--enabled", action=BooleanOptionalAction)

    def handle(self, *arguments: Any, action: str, **options: Any) -> None:
        settings = {name: options[name] for name in endpoints.SETTINGS if options.get(name) is not None}
        if options.get("key"):
            settings["key"] = getpass("Key: ") if sys.stdin.isatty() else sys.stdin.read()
        if action == "add":
            named = {name: options[name] for name in ("name", "url", "model")}
            added = endpoints.add_endpoint(actor=OPERATOR, **named, **settings)
            self.stdout.write(
                f"Leads can now choose {added.name}. Try it: overread endpoint check {added.name}"
            )
        elif action == "change":
            endpoint = endpoints.endpoint_named(options["name"])
            endpoints.change_endpoint(actor=OPERATOR, endpoint=endpoint, **settings)
            self.stdout.write(f"The settings of {endpoint.name} are saved.")
        elif action == "check":
            self._check(endpoints.endpoint_named(options["name"]))
        elif options["json"]:
            self.print_json(list(Endpoint.objects.order_by("name").values(*_LISTED)))
        else:
            self.print_table([_LISTED, *Endpoint.objects.order_by("name").values_list(*_LISTED)])

    def _check(self, endpoint: Endpoint) -> None:
        from modeling.ml.language.model import LanguageModel

        questions = {"fracture": question_of(_TASK)}
        with closing(endpoints.client_for(endpoint)) as client, as_user_errors():
            model = LanguageModel(client, questions, write_prompt(questions, "", {}, ""))
            outcome = model.ask("There is a fracture of the left wrist.")
        if outcome.failure:
            raise Unavailable(SENTENCES[outcome.failure])
        self.stdout.write(f"{endpoint.name} gave a well-formed answer in {outcome.seconds:.1f} seconds.")
