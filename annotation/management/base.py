"""What every Overread command has in common."""

import json
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import InterfaceError, OperationalError

from annotation.core.errors import UserError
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
        except (InterfaceError, OperationalError) as error:
            if options.get("traceback"):
                raise
            cause = str(error).partition("\n")[0]
            raise Error(
                f"The database failed ({cause}). Check that it is running and that its disk has room, "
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
