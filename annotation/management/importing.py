"""What the import commands have in common: a progress bar, and the account that they print."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from annotation.core.errors import UserError
from annotation.importing.progress import ImportRun, OnProgress
from annotation.importing.queries import skipped_rows
from annotation.management.base import OverreadCommand
from annotation.writers.skipped_rows import as_csv

_LOGGED_EVERY = 50_000


class ImportCommand(OverreadCommand):
    def add_account_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--skipped", type=Path, metavar="FILE", help="write the skipped rows to this CSV file"
        )
        parser.add_argument(
            "--json", action="store_true", help="print the counts, and what was understood, as JSON"
        )
        parser.add_argument(
            "--encoding", default="", metavar="NAME", help="such as utf-8, mac-roman or gb18030"
        )
        parser.add_argument(
            "--site",
            default="",
            metavar="NAME",
            help="the hospital whose ids these are, in a study of several",
        )

    @contextmanager
    def progress(self) -> Iterator[OnProgress]:
        if not sys.stderr.isatty():
            logged = 0

            def log(done: int, total: int | None, stage: str) -> None:
                nonlocal logged
                if done // _LOGGED_EVERY > logged:
                    self.note(f"{stage}: {done:,}{f' of {total:,}' if total else ''} rows")
                logged = done // _LOGGED_EVERY

            yield log
            return

        from rich import console, progress

        columns = (*progress.Progress.get_default_columns(), progress.MofNCompleteColumn())
        with progress.Progress(*columns, console=console.Console(stderr=True), transient=True) as bar:
            task = bar.add_task("Opening the files", total=None)
            yield lambda done, total, stage: bar.update(task, completed=done, total=total, description=stage)

    def print_account(self, import_run: ImportRun, options: dict[str, Any]) -> None:
        import_, understood = import_run.import_, import_run.import_.details.understood
        notes = [*(f"{title}: {value}" for title, value in understood.facts()), *understood.notes[:20]]
        for line in [
            *[f"Site: {import_.site}"] * bool(import_.site),
            *notes,
            *(f"Skipped {row}" for row in import_run.first_skipped),
        ]:
            self.note(line)
        if (more := import_.skipped - len(import_run.first_skipped)) > 0:
            where = " The study's Import page lists them all, as does --skipped FILE." if import_.pk else ""
            self.note(f"{more:,} more rows were skipped.{where}")
        if options["json"]:
            self.print_json({**import_.counts(), "understood": asdict(understood)})
        else:
            counts = import_.counts()
            read = counts.pop("read")
            self.stdout.write(
                f"Read {read:,}: {', '.join(f'{n:,} {status}' for status, n in counts.items())}."
            )
        if path := options["skipped"]:
            try:
                with path.open("w", encoding="utf-8", newline="") as file:
                    file.writelines(as_csv(skipped_rows(import_)))
            except OSError as error:
                raise UserError(
                    f"The import is done, but {path} could not be written: {error.strerror}."
                ) from None
