"""Whether a text is English, which the word lists take it to be."""

from deid import kinds as k
from deid.lexicon import WORD, cues, describe

# The opening of a report is enough, and keeps the cost the same for all.
_SAMPLE = 1_000
_FEWEST_WORDS = 3


def is_english(text: str) -> bool:
    """False when many of the words are of another language. Too short a text is taken for English.

    Shorthand has few words of grammar and many unlisted ones, so neither count is enough alone.
    """
    sample = text[:_SAMPLE]
    letters = [character for character in sample if character.isalpha()] if not sample.isascii() else []
    if sum(letter > "\u036f" for letter in letters) * 2 > len(letters):  # past the Latin alphabets
        return False
    words = [word for word in map(describe, WORD.findall(sample)) if not word[1] & (k.DIGITS | k.LETTER)]
    grammar = cues("foreign_grammar")
    foreign = sum(key in grammar for key, _ in words)
    english = sum(key not in grammar and kind & k.COMMON > 0 for key, kind in words)
    unlisted = sum(key not in grammar and len(key) > 4 and kind & k.UNLISTED > 0 for key, kind in words)
    if len(words) < _FEWEST_WORDS or foreign + unlisted <= english:
        return True
    return foreign + unlisted < len(words) * (0.3 if foreign else 0.55)
