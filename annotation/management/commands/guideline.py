from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from annotation.core.errors import Invalid
from annotation.core.permissions import OPERATOR
from annotation.core.validation import check_task_keys
from annotation.management.base import ActionCommand, study_actions
from annotation.management.deid_files import as_refusals, read_text
from annotation.models import Guideline, Study
from annotation.reading.guidelines import current_guideline
from annotation.studies.api.guidelines import GuidelineSerializer
from annotation.studies.guidelines import publish_guideline


class Command(ActionCommand):
    help = "Print a study's guideline, or publish its next version from Markdown files."

    def add_arguments(self, parser: CommandParser) -> None:
        action = study_actions(parser)
        action("show", "print the general part, or one task's").add_argument("--task", metavar="TASK")
        publish = action("publish", "publish the next version; a part that is not given stays")
        publish.add_argument("file", nargs="?", type=Path, help="the general part")
        publish.add_argument("--task", action="append", default=[], metavar="TASK=FILE", help="a task's part")
        publish.add_argument("--summary", default="", help="what changed")
        publish.add_argument(
            "--changed", action="append", default=[], metavar="TASK", help="its meaning changed"
        )
        publish.add_argument("--earlier-answers", choices=Guideline.EarlierAnswers.values, default="keep")

    def _show(self, study: Study, options: dict[str, Any]) -> None:
        guideline, key = current_guideline(study), options["task"]
        if key is not None:
            check_task_keys(study, [key], "task")
        if options["json"]:
            self.print_json(GuidelineSerializer(guideline).data)
        else:
            self.stdout.write(guideline.by_task.get(key, "") if key else guideline.general)

    def _publish(self, study: Study, options: dict[str, Any]) -> None:
        current, parts = current_guideline(study), [part.partition("=") for part in options["task"]]
        if not all(file for _, _, file in parts):
            raise Invalid("Write a task's part as TASK=FILE.")
        with as_refusals():
            general = read_text(options["file"]) if options["file"] else current.general
            by_task = {key: text for key, text in current.by_task.items() if key in study.scheme}
            by_task |= {key: read_text(Path(file)) for key, _, file in parts}
        guideline = publish_guideline(
            actor=OPERATOR,
            study=study,
            general=general,
            by_task=by_task,
            summary=options["summary"],
            changed_tasks=options["changed"],
            earlier_answers=options["earlier_answers"],
            based_on=current.version,
        )
        self.print_facts(options, {"version": guideline.version})
