from typing import Any

from django.core.management.base import CommandParser

from annotation.core.permissions import OPERATOR
from annotation.management.base import study_actions
from annotation.models import Study
from annotation.studies.queries import study_named
from modeling.active_learning import services as active_learning
from modeling.active_learning.queries import status
from modeling.management.base import JobCommand
from modeling.models.active_learning import DEFAULT_RANDOM_PERCENT, DEFAULT_SIZE
from modeling.training.services import request_learning_curve
from modeling.versions.queries import version_to_use


class Command(JobCommand):
    help = "Put before the readers the reports that the model is least sure of."

    def add_arguments(self, parser: CommandParser) -> None:
        action = study_actions(parser)
        draw = action("draw", "draw once")
        start = action("start", "start or change the standing queue, which draws as the readers run low")
        for drawing in (draw, start):
            drawing.add_argument("--size", type=int, default=DEFAULT_SIZE, help="reports in a draw")
            drawing.add_argument(
                "--random-percent",
                type=int,
                default=DEFAULT_RANDOM_PERCENT,
                metavar="N",
                help="the share that is drawn at random from dev and test",
            )
            drawing.add_argument("--readers", type=int, metavar="N", help="for each report")
        start.add_argument("--budget", type=int, metavar="N", help="stop after this many more reports")
        action("stop", "stop the standing queue")
        action("curve", "draw the active version's learning curves, and say whether more labels still help")
        action("status", "what has been drawn, and what the latest learning curves say")

    def handle(self, *arguments: Any, **options: Any) -> None:
        study, action = study_named(options["study"]), options["action"]
        names = ("size", "random_percent", "readers", "budget")
        given = {name: options[name] for name in names if options.get(name) is not None}
        if action == "draw":
            draw = self.result_of(active_learning.request_draw(actor=OPERATOR, study=study, **given))
            self._print_draw(draw, as_json=options["json"])
            return
        if action == "start":
            active_learning.start_queue(actor=OPERATOR, study=study, **given)
            self.note("It draws while `overread serve` or `overread worker` runs.")
        elif action == "stop":
            active_learning.stop_queue(actor=OPERATOR, study=study)
        elif action == "curve":
            self.result_of(request_learning_curve(actor=OPERATOR, study=study, version=version_to_use(study)))
        self._print_status(study, as_json=options["json"])

    def _print_draw(self, draw: dict[str, Any], *, as_json: bool) -> None:
        if as_json:
            self.print_json(draw)
            return
        if draw["chosen"]:
            self.stdout.write(f"Training reports queued: {draw['chosen']:,}. Chosen by: {draw['chosen_by']}.")
        self.stdout.write(f"Dev and test reports queued at random: {draw['random']:,}.")

    def _print_status(self, study: Study, *, as_json: bool) -> None:
        found = status(study)
        if as_json:
            self.print_json(found)
            return
        queue = found["queue"]
        self.print_table(
            [
                ["Standing queue", "running" if queue["running"] else f"stopped. {queue['stopped_because']}"],
                ["Budget left", queue["budget"]],
                ["Draws", found["draws"]],
                ["Train reports chosen", found["chosen"]],
                ["Random validation and test", found["random"]],
                ["Still to be read", found["unfinished"]],
                ["Train reports in the pool", found["train_pool"]],
            ]
        )
        if found["outlook"]:
            rows = [
                [
                    key,
                    end["reports"],
                    end["macro_f1"]["value"],
                    *map(end["gain"].get, ("value", "low", "high")),
                    end["outlook"],
                ]
                for key, end in found["outlook"].items()
            ]
            self.stdout.write("")
            heads = ["Task", "Labels", "Macro F1", "Gain over half", "Low", "High", "Outlook"]
            self.print_table([heads, *rows])
