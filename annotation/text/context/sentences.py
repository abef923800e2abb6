"""Splitting a text into sentences, each with the section that it stands in."""

from bisect import bisect_right
from itertools import compress, count, pairwise
from typing import NamedTuple

from annotation.text.context.phrases import PhraseIndex
from annotation.text.context.words import DATA, MINUS, QUERY, word_set, words_of

_HEADINGS = PhraseIndex(
    (heading, key) for key, section in DATA["sections"].items() for heading in section["headings"]
)
_BRIEF = frozenset(key for key, section in DATA["sections"].items() if section.get("brief"))
_UNFINISHED, _ANSWERS, _TECHNIQUE = map(word_set, ("unfinished", "answers", "technique"))
_MARKS = frozenset(".?!;:|")
_BULLETS = frozenset("-*#>,=_")
_IMAGING, _NOTE = (
    {"findings", "technique", "comparison"},
    {"hpi", "chief_complaint", "physical_exam", "review"},
)
_WRAPPED_LINE = 55  # characters; a shorter line was ended on purpose
_LONGEST_HEADING, _LONGEST_BRIEF_LINE, _LONGEST_REQUEST = 8, 45, 50  # tokens
_LONGEST_ENTRY = 4  # sentences
# Text with no full stops is read in pieces, so that the work on one sentence has a bound.
_LONGEST_SENTENCE = 150


class Sentence(NamedTuple):
    start: int
    end: int
    section: str


class _Heading(NamedTuple):
    start: int
    end: int
    key: str


def split(text: str) -> tuple[list[str], list[Sentence]]:
    """The text's words, and sentences that cover them all."""
    words, lines, paragraphs = _lines(text)
    cuts, colons = {0, len(words), *lines}, []
    for place in compress(count(), map(_MARKS.__contains__, words)):
        if words[place] == "?":
            words[place] = _question_mark(words, place, cuts)
        elif words[place] == "|" and place not in cuts and _is_answered(words, place, cuts):
            words[place] = ":"
        if words[place] == ":":
            colons.append(place)
        elif words[place] != QUERY:
            cuts.add(place + 1)
    headings = _headings(words, lines, colons, cuts)
    for heading in headings:
        cuts.update(heading[:2])
    ordered = sorted(cuts)
    sections = _sections(words, headings, ordered, lines, paragraphs)
    sentences = []
    for start, end, section in zip(ordered, ordered[1:], sections, strict=False):
        while end - start > _LONGEST_SENTENCE:
            sentences.append(Sentence(start, start := start + _LONGEST_SENTENCE, section))
        sentences.append(Sentence(start, end, section))
    return words, sentences


def _lines(text: str) -> tuple[list[str], list[int], set[int]]:
    """The words; where the lines start that do not carry on a sentence; and where paragraphs start."""
    words: list[str] = []
    starts, paragraphs = [], set()
    previous, listing = "", False
    for line in map(str.strip, text.splitlines()):
        if row := words_of(line):
            if row[0] == MINUS and row[1] != "loc":
                row[0] = "-"
            if not previous:
                paragraphs.add(len(words))
            # The items under "No evidence of:" are one sentence with it.
            listing = row[0] == "-" and (
                listing or (words[-1:] == [":"] and words[-2:-1] in (["of"], ["for"]))
            )
            if listing:
                row[0] = ","
            elif not (previous and _carries_on(previous, words[-1], line, row)):
                starts.append(len(words))
            words += row
        previous = line
    return words, starts, paragraphs


def _carries_on(previous: str, last_word: str, line: str, row: list[str]) -> bool:
    if last_word == ":":
        return row[0] in _ANSWERS and ":" not in row
    if last_word in _MARKS or row[0] in _BULLETS or ":" in row[:4]:
        return False
    if last_word in _UNFINISHED and previous[-2:].lower() != " a":
        return previous.lower().split(":")[-1].strip() != "no"
    if line[0].islower():
        return len(previous) >= _WRAPPED_LINE or previous[0].isupper() or row[0] in _UNFINISHED - {"no"}
    numbered = row[0].isdigit() and row[1:2] in (["."], [")"])
    return len(previous) >= _WRAPPED_LINE and not numbered and not line[1:2].islower()


def _is_answered(words: list[str], place: int, cuts: set[int]) -> bool:
    """Whether a word such as "yes" stands alone after this place."""
    following = words[place + 1 : place + 3]
    return (
        bool(following) and following[0] in _ANSWERS and (place + 2 in cuts or not following[-1][0].isalpha())
    )


def _question_mark(words: list[str], place: int, cuts: set[int]) -> str:
    """In "Bleed? Yes" it is a colon, and in "Fall, ? bleed" it queries what follows."""
    if _is_answered(words, place, cuts):
        return ":"
    opens = place in cuts or (not words[place - 1].isalnum() and words[place - 1] != ")")
    return QUERY if opens and place + 1 not in cuts else "?"


def _headings(words: list[str], lines: list[int], colons: list[int], cuts: set[int]) -> list[_Heading]:
    """Listed names that end in a colon, or that open a line and stand alone or before a dash."""
    found = {}
    for colon in colons:
        low = max(colon - _LONGEST_HEADING, 0)
        low = max((place for place in range(low, colon) if place in cuts), default=low)
        while colon > low and words[colon - 1] == "*":
            colon -= 1
        for start, end, key in _HEADINGS.longest(words, low, colon):
            # "CT head Findings:" opens a section, but "smoking history:" does not.
            if end == colon and (
                start == low or not words[start - 1].isalpha() or key in _IMAGING | {"impression"}
            ):
                found[start] = _Heading(start, words.index(":", end) + 1, key)
    for line in lines:
        first = line
        while first < len(words) - 1 and words[first] in _BULLETS and first < line + 4:
            first += 1
        if first in found or _HEADINGS.start[words[first]] is None:
            continue
        for start, end, key in _HEADINGS.longest(words, first, min(first + _LONGEST_HEADING, len(words)))[:1]:
            if start == first and (end in cuts or words[end] in ("-", ".", "*", "=")):
                found[start] = _Heading(start, end + (end not in cuts), key)
    return sorted(found.values())


def _sections(
    words: list[str], headings: list[_Heading], cuts: list[int], lines: list[int], paragraphs: set[int]
) -> list[str]:
    """The section of the sentence that starts at each cut."""
    sections = [""] * len(cuts)
    keys = {heading.key for heading in headings}
    is_imaging = bool(keys & _IMAGING or "impression" in keys) and not keys & _NOTE
    findings = max((heading.start for heading in headings if heading.key == "findings"), default=-1)
    if opening := _request_before_findings(words, headings, lines):
        sections[: bisect_right(cuts, opening - 1)] = ["indication"] * bisect_right(cuts, opening - 1)
    ends = [heading.start for heading in headings[1:]] + [len(words)]
    for (start, body, key), end in zip(headings, ends, strict=False):
        if key == "history" and is_imaging:
            key = "indication"
        if key in _BRIEF and start > findings:
            end = min(end, _end_of_entry(words, range(body, end), cuts, lines, paragraphs))
        first, last = bisect_right(cuts, start) - 1, bisect_right(cuts, end - 1)
        sections[first:last] = [key] * (last - first)
    return sections


def _request_before_findings(words: list[str], headings: list[_Heading], lines: list[int]) -> int:
    """How many words open a report, with no heading that we know, before its technique or findings."""
    first = next((heading for heading in headings if heading.key in _IMAGING), None)
    if first is None or first.start not in lines or first.start > min(_LONGEST_REQUEST, len(words) / 2):
        return 0
    return first.start if any(heading.key == "findings" for heading in headings) else 0


def _end_of_entry(
    words: list[str], section: range, cuts: list[int], lines: list[int], paragraphs: set[int]
) -> int:
    """Where a brief section ends: after its line or list, or else after its first sentence."""
    if not section:
        return section.stop
    body = section.start
    line = bisect_right(lines, body)
    if line == len(lines) or lines[line] - body > _LONGEST_BRIEF_LINE:
        cut = bisect_right(cuts, body)
        while cut < len(cuts) - 1 and words[cuts[cut] - 1] == ";":
            cut += 1
        for start, end in pairwise(cuts[cut : cut + _LONGEST_ENTRY]):
            if not _TECHNIQUE.isdisjoint(words[start:end]):
                return start
        return cuts[cut]
    if words[body] in _BULLETS or words[body].isdigit():
        while line < len(lines) and lines[line] in section and lines[line] not in paragraphs:
            if words[lines[line]] not in _BULLETS and not words[lines[line]].isdigit():
                break
            line += 1
    return lines[line] if line < len(lines) else len(words)
