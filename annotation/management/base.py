"""What every Overread command has in common."""

import json
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import InterfaceError, InternalError, OperationalError

from annotation.core.errors import UserError
from annotation.models import Job
from annotation.operations.installation import open_installation


class Error(CommandError):
    """A command's error, named so because Django prints the class's name before the message."""


class OverreadCommand(BaseCommand):
    """Opens the installation first, and turns a refusal into a sentence and a non-zero exit."""

    needs_installation = True
    requires_system_checks = []
    suppressed_base_arguments = {
        "--version",
        "--verbosity",
        "--settings",
        "--pythonpath",
        "--traceback",
        "--no-color",
        "--force-color",
    }

    def create_parser(self, prog_name: str, subcommand: str, **kwargs: Any) -> CommandParser:
        return super().create_parser(prog_name, subcommand.replace("_", "-"), **kwargs)

    def execute(self, *args: Any, **options: Any) -> Any:
        try:
            if self.needs_installation:
                open_installation()
            return super().execute(*args, **options)
        except UserError as refusal:
            raise Error(str(refusal)) from None
        except (InterfaceError, InternalError, OperationalError) as error:
            if options.get("traceback"):
                raise
            cause = str(error).partition("\n")[0]
            raise Error(
                f"The database failed ({cause}). Check that it is running, takes writes and has room, "
                "then run this again."
            ) from None

    def run_from_argv(self, argv: list[str]) -> None:
        try:
            super().run_from_argv(argv)
        except KeyboardInterrupt:
            raise SystemExit(130) from None

    def note(self, message: str) -> None:
        """Print progress or a warning to standard error, so that results can be piped."""
        self.stderr.write(message, style_func=str)

    def stage(self, begun: str) -> None:
        self.note(f"{begun}…")

    def print_json(self, document: object) -> None:
        self.stdout.write(json.dumps(document, ensure_ascii=False, allow_nan=False))


def study_actions(parser: CommandParser) -> Callable[[str, str], CommandParser]:
    """Gives a function that adds an action, by name and purpose, which takes a study and --json."""
    actions = parser.add_subparsers(dest="action", required=True)

    def action(name: str, purpose: str) -> CommandParser:
        added: CommandParser = actions.add_parser(name, help=purpose, description=purpose)
        added.add_argument("study")
        added.add_argument("--json", action="store_true")
        return added

    return action


def given_options(options: Mapping[str, Any], names: Iterable[str]) -> dict[str, Any]:
    return {name: options[name] for name in names if options.get(name) is not None}


class ActionCommand(OverreadCommand):
    """Each of its `study_actions` is a method, named with a leading underscore."""

    def handle(self, *args: Any, **options: Any) -> None:
        from annotation.studies.queries import study_named

        getattr(self, f"_{options['action']}")(study_named(options["study"]), options)

    def print_facts(self, options: Mapping[str, Any], facts: Mapping[str, Any]) -> None:
        if options["json"]:
            self.print_json(facts)
        else:
            self.stdout.write("\n".join(f"{name}: {_plain(value)}" for name, value in facts.items()))

    def print_rows(self, options: Mapping[str, Any], name: str, rows: Iterable[Any], *columns: str) -> None:
        if options["json"]:
            self.print_json({name: rows})
            return
        for row in rows:
            self.stdout.write("\t".join(_plain(row[column]) for column in columns))

    def run_here(self, job: Job) -> None:
        from annotation.jobs.running import run

        run(job.pk)
        job.refresh_from_db()
        if job.error:
            raise UserError(job.error)
        if not job.finished:
            self.note(f"A worker has taken this over, as job {job.pk}.")


def _plain(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
