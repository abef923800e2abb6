from typing import Any

from django.core.management.base import CommandParser

from annotation.core.permissions import OPERATOR
from annotation.management.base import study_actions
from annotation.studies.queries import study_named
from modeling.management.base import JobCommand
from modeling.models.second_looks import DEFAULT_CONTROL_PERCENT, DEFAULT_SIZE
from modeling.second_looks import services as second_looks
from modeling.second_looks.api import SecondLooksSerializer
from modeling.second_looks.queries import Outcome, summary


class Command(JobCommand):
    help = "Send the train labels that are likeliest to be wrong to the adjudicators."

    def add_arguments(self, parser: CommandParser) -> None:
        action = study_actions(parser)
        send = action("send", "rank the final labels, and reopen the most suspect")
        send.add_argument("--size", type=int, default=DEFAULT_SIZE, help="labels to send")
        send.add_argument(
            "--control-percent",
            type=int,
            default=DEFAULT_CONTROL_PERCENT,
            metavar="N",
            help="the share that is drawn at random",
        )
        send.add_argument("--task", dest="tasks", action="append", default=[], metavar="KEY")
        action("status", "how many were sent, kept and changed")
        action("call-off", "make the labels that still wait final again")

    def handle(self, *arguments: Any, **options: Any) -> None:
        study = study_named(options["study"])
        if options["action"] == "send":
            given = {name: options[name] for name in ("size", "control_percent", "tasks")}
            result = self.result_of(second_looks.request_second_looks(actor=OPERATOR, study=study, **given))
            if options["json"]:
                self.print_json(result)
            else:
                self.stdout.write(
                    "Labels sent to the adjudicators: {sent:,} of {labels_ranked:,}, "
                    "with {controls:,} drawn at random.".format(**result)
                )
            return
        if options["action"] == "call-off":
            self.note(f"Labels that are final again: {second_looks.call_off(actor=OPERATOR, study=study):,}.")
        found = summary(study)
        if options["json"]:
            self.print_json(SecondLooksSerializer(found).data)
        else:
            groups = [(name.title(), found[name]) for name in ("all", "suspects", "controls")]
            rows = [[name, *tally.values()] for name, tally in [*groups, *found["tasks"].items()]]
            self.print_table([["Labels", "Sent", *Outcome.labels], *rows])
