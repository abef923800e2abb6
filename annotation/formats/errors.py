"""The readers' own errors. Their messages name the file, the row and the cause, and quote no content."""

import re
from collections.abc import Sequence


def without_options(message: str) -> str:
    """A message without its closing advice on command options, which is of no use on a page."""
    return re.sub(r"(?m) \(--.*\)\.$", ".", message)


class FormatError(Exception):
    """A file cannot be read as it is."""

    def __init__(self, file: str, cause: str, row: int | None = None) -> None:
        super().__init__(file, cause, row)
        self.file, self.cause, self.row = file, cause, row

    def __str__(self) -> str:
        return f"{self.file}, row {self.row}: {self.cause}." if self.row else f"{self.file}: {self.cause}."

    def without_option(self) -> str:
        return without_options(str(self))


class Unreadable(FormatError):
    """A file is of no kind that we read. Inside a folder or zip, such a file is skipped."""


class MissingColumn(FormatError):
    """A table lacks a column that is needed or was asked for."""


class UnclearColumn(FormatError):
    """A column could be read in several ways, and the wrong one would corrupt the study."""

    def __init__(self, file: str, cause: str, row: int | None = None, *, column: str = "") -> None:
        super().__init__(file, cause, row)
        self.column = column  # its key


class AmbiguousDates(UnclearColumn):
    """Nothing in a column tells whether its dates put the day or the month first."""


class OpenQuestions(FormatError):
    """Everything that a person must answer before a file is imported."""

    def __init__(self, questions: Sequence[UnclearColumn]) -> None:
        super().__init__(questions[0].file, questions[0].cause, questions[0].row)
        self.questions = questions

    def __str__(self) -> str:
        return "\n".join([*map(str, self.questions[:10]), "Nothing was imported."])


class BadValue(Exception):
    """One row cannot be used. The reader adds the file and the row to the message."""
