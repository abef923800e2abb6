"""The readers' own errors. Their messages name the file, the row and the cause, and quote no content."""

import re


class FormatError(Exception):
    """A file cannot be read as it is."""

    def __init__(self, file: str, cause: str, row: int | None = None) -> None:
        super().__init__(file, cause, row)
        self.file, self.cause, self.row = file, cause, row

    def __str__(self) -> str:
        return f"{self.file}, row {self.row}: {self.cause}." if self.row else f"{self.file}: {self.cause}."

    def without_option(self) -> str:
        """For a page, where the command's option that cures it is of no use."""
        return re.sub(r" \(--[^()]*\)\.$", ".", str(self))


class Unreadable(FormatError):
    """A file is of no kind that we read. Inside a folder or zip, such a file is skipped."""


class MissingColumn(FormatError):
    """A table lacks a column that is needed or was asked for."""


class AmbiguousDates(FormatError):
    """Nothing in a column tells whether its dates put the day or the month first."""


class BadValue(Exception):
    """One row cannot be used. The reader adds the file and the row to the message."""
