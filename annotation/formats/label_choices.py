"""What a person has said about a file of labels or predictions."""

from dataclasses import dataclass
from typing import Literal

# Besides a column's name, `annotator` may be one of these.
NO_ANNOTATOR = "none"
BY_SHEET = "sheets"
BY_COLUMN = "columns"


@dataclass(frozen=True)
class LabelChoices:
    """The user's choices for a label file. What is blank is worked out from the file, or asked about."""

    id: str = ""
    annotator: str = ""
    # An empty reader cell means the reader of the row above, or a final label.
    blank_annotator: Literal["", "above", "final"] = ""
    # Take the answers in REDCap forms that are not marked Complete.
    include_incomplete: bool = False
    encoding: str = ""
