"""For R: a zip of the table as CSV, and a script that reads it with its factors, using base R alone."""

from collections.abc import Iterable, Iterator

from annotation.writers.analysis import AnalysisTable, DescribedTable, described
from annotation.writers.codebook import codebook
from annotation.writers.delimited import write_csv
from annotation.writers.zipped import zipped

_CLASSES = {str: "character", int: "integer", float: "numeric"}
_START = r"""# In this folder, run source("read.R"). The table is then in the data frame `overread`.
overread <- read.csv("data.csv", encoding = "UTF-8", na.strings = "", colClasses = c({classes}))

# An apostrophe was put before any text that a spreadsheet would run as a formula.
overread[] <- lapply(overread, function(x) {{
  if (is.character(x)) sub("^'(?='*([\t\r\n]|\\s*[-=+@\uff1d\uff0b\uff0d\uff20]))", "", x, perl = TRUE) else x
}})
"""


def write_r(table: AnalysisTable) -> Iterator[bytes]:
    found = described(table, numbers=True)
    return zipped(
        {
            "data.csv": write_csv(found.flat()),
            "read.R": ["\n".join(_script(found)).encode()],
            "codebook.csv": write_csv(codebook(found.variables)),
        }
    )


def _script(table: DescribedTable) -> Iterator[str]:
    yield _START.format(classes=_strings(_CLASSES[each.type] for each in table.variables))
    for each in table.variables:
        column = f"overread${each.name}"
        if each.labels:
            levels, names = ", ".join(each.labels), _strings(each.labels.values())
            yield f"{column} <- factor({column}, c({levels}), c({names}){', ordered = TRUE' * each.ordered})"
        yield f'attr({column}, "label") <- {_strings([each.caption])}'
    yield ""


def _strings(texts: Iterable[str]) -> str:
    """R strings in ASCII, so that the script reads alike in any locale and no user's words become code."""

    def escaped(letter: str) -> str:
        return letter if " " <= letter <= "~" and letter not in '"\\' else f"\\U{ord(letter):08x}"

    return ", ".join(f'"{"".join(map(escaped, text))}"' for text in texts)
