"""Reads what a clinical text says of each thing that it mentions: denied, doubted, past, new, and so on.

The method is ConText's (Harkema et al. 2009): a cue such as "no" governs a scope. Here a scope follows the
parts of a sentence, so that it runs through a list and stops at a new statement. The cues are in cues.toml.
"""

from annotation.text.context.passage import (
    CUE,
    HISTORICAL,
    HYPOTHETICAL,
    NEGATED,
    OTHER_PERSON,
    RESOLVED,
    UNCERTAIN,
    Mention,
    Passage,
)

__all__ = [
    "CUE",
    "HISTORICAL",
    "HYPOTHETICAL",
    "NEGATED",
    "OTHER_PERSON",
    "RESOLVED",
    "UNCERTAIN",
    "Mention",
    "Passage",
]
