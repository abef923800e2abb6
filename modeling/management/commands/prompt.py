from dataclasses import asdict
from typing import Any

from django.core.management.base import CommandParser

from annotation.core.errors import Conflict, UserError
from annotation.core.permissions import OPERATOR
from annotation.management.base import study_actions
from annotation.models import Job, Study
from annotation.stats.wording import plural
from annotation.studies.queries import study_named
from modeling.language import prompts, queries, runs, trials
from modeling.language.endpoints import endpoint_named
from modeling.language.summaries import prompt_in_full, prompt_summary
from modeling.management.base import JobCommand
from modeling.models import Prompt


class Command(JobCommand):
    help = "Have a language model suggest answers: write versions of a prompt, try them, and send reports."

    def add_arguments(self, parser: CommandParser) -> None:
        action = study_actions(parser)
        action("list", "List the versions.")
        add = action("add", "Make a version from today's scheme and guideline. This sends nothing.")
        add.add_argument("endpoint")
        add.add_argument("--instructions", default="", metavar="TEXT", help="to follow the guideline")
        add.add_argument("--examples", type=int, default=0, metavar="N", help="labelled train reports")
        consent = action("consent", "Allow an endpoint to be sent text that is not de-identified.")
        consent.add_argument("endpoint")
        consent.add_argument("--withdraw", action="store_true")
        named = {
            name: action(name, purpose)
            for name, purpose in {
                "show": "Print what a version has answered and cost, and its text.",
                "size": "Print how large a run would be.",
                "run": "Send the reports that a version has not answered yet.",
                "disagreements": "Print the train reports on which it differs from the final labels.",
                "stop": "Cancel its runs, and show readers no more of its suggestions.",
            }.items()
        }
        for each in named.values():
            each.add_argument("prompt", help="such as prompt-2, or 2")
        for each in (named["size"], named["run"]):
            each.add_argument("scope", choices=runs.Scope.values)
            each.add_argument("--limit", type=int, metavar="N", help="a random sample of this many")
            each.add_argument("--retry", action="store_true", help="also where it refused or replied badly")
        named["run"].add_argument("--yes", action="store_true", help="go on with a large run")

    def handle(self, *arguments: Any, action: str, **options: Any) -> None:
        study = study_named(options["study"])
        self.as_json = options["json"]
        if "prompt" in options:
            getattr(self, f"_{action}")(queries.prompt_named(study, options["prompt"]), options)
        else:
            getattr(self, f"_{action}")(study, options)

    def _say(self, document: object, sentence: str) -> None:
        if self.as_json:
            self.print_json(document)
        else:
            self.stdout.write(sentence)

    def _list(self, study: Study, options: dict[str, Any]) -> None:
        listed = [prompt_summary(prompt) for prompt in queries.prompts_of(study)]
        if self.as_json:
            self.print_json(listed)
        else:
            columns = ("id", "endpoint", "model", "guideline_version", "examples", "active")
            self.print_table([columns, *([each[name] for name in columns] for each in listed)])

    def _add(self, study: Study, options: dict[str, Any]) -> None:
        prompt = prompts.add_prompt(
            actor=OPERATOR,
            study=study,
            endpoint=endpoint_named(options["endpoint"]),
            instructions=options["instructions"],
            examples=options["examples"],
        )
        self._say(prompt_summary(prompt), f"Try it: overread prompt run {study.slug} {prompt.name} trial")

    def _consent(self, study: Study, options: dict[str, Any]) -> None:
        endpoint, given = endpoint_named(options["endpoint"]), not options["withdraw"]
        prompts.set_consent(actor=OPERATOR, study=study, endpoint=endpoint, given=given)
        may = "may" if given else "may not"
        self._say({"consent": given}, f"{endpoint.host} {may} be sent text that is not de-identified.")

    def _show(self, prompt: Prompt, options: dict[str, Any]) -> None:
        if not self.as_json:
            self.stdout.write(f"{prompt.text}\n\n")
        self._report(prompt)

    def _size(self, prompt: Prompt, options: dict[str, Any]) -> None:
        size = runs.size_of(prompt, _run_in(options))
        self._say({**asdict(size), "large": size.large}, size.sentence)

    def _run(self, prompt: Prompt, options: dict[str, Any]) -> None:
        run, study = _run_in(options), prompt.study
        size = runs.size_of(prompt, run)
        try:
            job = runs.request_run(
                actor=OPERATOR, study=study, prompt=prompt, run=run, confirmed=options["yes"]
            )
        except runs.LargeRun:
            raise Conflict(f"{size.sentence} Add --yes to go on.") from None
        self.note(size.sentence)
        # These are the run, any job that continues it, and its scoring.
        jobs = study.jobs.filter(pk__gte=job.pk, key__startswith=f"source {prompt.source_id} ")
        self.wait_for_jobs(jobs)
        if stopped := jobs.exclude(state=Job.State.DONE).first():
            raise UserError(stopped.error or "The run was cancelled.")
        self._report(prompt)

    def _disagreements(self, prompt: Prompt, options: dict[str, Any]) -> None:
        found, _ = trials.open_disagreements(actor=OPERATOR, study=prompt.study, prompt=prompt)
        if self.as_json:
            self.print_json([each.to_json() for each in found])
            return
        rows = [
            [each.report, difference.question.key, *difference.in_words, _quoted(difference)]
            for each in found
            for difference in each.differences
        ]
        self.print_table([["Report", "Task", "Final label", "Suggested", "It quoted"], *rows])

    def _stop(self, prompt: Prompt, options: dict[str, Any]) -> None:
        prompts.stop_prompt(actor=OPERATOR, study=prompt.study, prompt=prompt)
        self._say({"active": False}, f"Nothing more is sent with {prompt.name}.")

    def _report(self, prompt: Prompt) -> None:
        found = prompt_in_full(prompt)
        if found["blocked"]:
            self.note(found["blocked"])
        for sentence, count in queries.usage_of(prompt).failures:
            self.note(f"{plural(count, 'report')} got no suggestion. {sentence}")
        self._say(
            found,
            f"{prompt.name} has answered {plural(found['answered'], 'report')}, {found['unquoted']:,} with a "
            f"quotation that is not there, for {found['prompt_tokens'] + found['reply_tokens']:,} tokens.",
        )
        rows = [
            [key, split, each["n"], each["same"]]
            for split, by_task in found["matches"].items()
            for key, each in by_task.items()
        ]
        if rows and not self.as_json:
            self.print_table([["Task", "Split", "Answers", "Same as the final label"], *rows])


def _run_in(options: dict[str, Any]) -> runs.Run:
    return runs.Run(options["scope"], options["limit"], options["retry"])


def _quoted(difference: trials.Difference) -> str:
    # A quotation is a report's text, so `repr` keeps its control characters from reaching the terminal.
    return ", ".join([*map(repr, difference.quotations), *["words that are not there"] * difference.unquoted])
