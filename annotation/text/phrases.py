"""What a phrase in a scheme may be. The limits are what keeps matching fast."""

import re

MAX_PHRASES = 1000  # of one label
MAX_LENGTH = 100
MAX_WORDS = 12
_MISPLACED_STAR = re.compile(r"(?<!\w)\*|\*\w")
_PATTERN_SIGNS = re.compile(r"[|\\^$\{\}\x00-\x1f\ud800-\udfff]")


def phrase_problem(phrase: str) -> str:
    """Why the phrase cannot be used, as a sentence; empty if it can."""
    if len(phrase) > MAX_LENGTH or len(phrase.split()) > MAX_WORDS:
        return f"A phrase has at most {MAX_WORDS} words and {MAX_LENGTH} characters."
    if not any(character.isalnum() for character in phrase):
        return f"The phrase {phrase!r} needs a letter or a digit."
    if _MISPLACED_STAR.search(phrase):
        return f"In the phrase {phrase!r}, a * may stand only at the end of a word, as in 'effusion*'."
    if _PATTERN_SIGNS.search(phrase):
        return f"The phrase {phrase!r} is not plain words. Write each wording as a phrase of its own."
    return ""
