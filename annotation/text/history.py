"""Finds the history of present illness in a clinician's note, by the words in history.toml.

The history needs more care than other sections. It is full of labels that are not headings ("NIHSS: 4"), and
what follows it ("ED Diagnosis: delirium") gives a study's answer away. In doubt, text is kept.
"""

import re
import tomllib
from collections.abc import Iterator
from importlib.resources import files
from itertools import islice, pairwise
from typing import NamedTuple

_WORDS = tomllib.loads(files(__package__).joinpath("history.toml").read_text(encoding="utf-8"))
_FLAGS = re.IGNORECASE | re.MULTILINE
# No more labels than this in a row are taken for remarks within the history.
_MOST_ASIDES = 3


def _any_of(*lists: str) -> str:
    return "|".join(f"(?P<{name}>{'|'.join(_WORDS[name])})" for name in lists)


_NAMES = _any_of("opening", "opening_otherwise", "closing", "narrated", "background", "details")
_REMARK = r"(?: ?\([^()\n]{1,40}\)| \[[^\n]{1,30}\])?"
_CLOSES = {
    "colon": r"[ *_\]]{0,4}:[*_]{0,2}|(?<=[a-z]) colon(?= )",
    "alone": r"[ \t*_=#~\]>.-]{0,80}+\r?$",
    "dash": r"[*_]{0,2}(?: {0,3}[\u2013\u2014]| {1,3}[-=>]++|[-=>]++(?=[\s\d])|(?-i:(?<=[A-Z]{2})-)|\])",
    "gap": r"[*_]{2}|(?=\t| {2})",
    "stop": r"[.,;)]",
}
_LABEL = re.compile(
    f"(?P<name>{_NAMES}){_REMARK}(?:{'|'.join(f'(?P<{key}>{close})' for key, close in _CLOSES.items())})",
    _FLAGS,
)
_BARE_LABEL = re.compile(f"(?P<name>{_any_of('opening', 'closing', 'narrated', 'background')})(?= )", _FLAGS)
_PHRASE = re.compile(_any_of("phrases", "dictated"), _FLAGS)
_UNLISTED = re.compile(r"[A-Z][A-Z /&'-]{5,50}:")
_WITHIN = re.compile(rf"\b(?:{_any_of('within')})\b", _FLAGS)
_SECTIONAL = re.compile(rf"\b(?:{_any_of('sectional')})\b", _FLAGS)
_ANY_LABEL = re.compile(
    r"(?P<name>[A-Za-z]+(?:[ ,/&-]{1,3}[A-Za-z]+){0,5})(?:\(s\))?(?:[ *]{0,3}:|(?P<alone>[ *=]*+\r?$))",
    _FLAGS,
)
_WITNESSED = re.compile(rf"\b(?:{_any_of('witnessed')})\b", _FLAGS)
_STORY = re.compile(rf"\b(?:{_any_of('witnessed', 'story')})\b", _FLAGS)
_RUNS_ON = re.compile(
    r" (?:\S+:|(?:is|was|were|includes?|significant|notable|show\w*|reveal\w*"
    r"|of|and|at|by|in|from|on|per|with|to)\b)"
)
_PROSE = re.compile(r"\b(?:s?he|they|patient|pt|was|were|has|had|seems?|now|then|denies|reports)\b", _FLAGS)

# A label may open a line or a sentence, follow a flattened line break, or stand out by its capitals.
_PLACE = re.compile(
    r"""(?P<line>^[ \t]*+(?>(?:[#*_=~>\[<\u2022-][ \t]?|(?:\d{1,2}|[IVX]{1,4})[.)][ ]){0,80})[ \t]*+)
    (?=[A-Za-z])
      | (?P<sentence>[.!?:;|][ \t]*+,?[ \t]*+|,(?![ ])|[ \t]{2,}+|\t
          |[ ](?:period|paragraph|line)[ ](?=[a-z ]{2,40}?[ ]colon[ ]))[*_]{0,2}(?=[A-Za-z])
      | (?<!,)[ ](?=[A-Z][A-Za-z /&]{1,40}+:)""",
    re.MULTILINE | re.VERBOSE,
)
_UNFINISHED = re.compile(
    r"(?:\b(?:per|in|see|the|to|of|on|and|or|with|for|from|by|her|his|their|no|has|at|as|above|ems|osh|outside)"
    r"|\bw/)\s{1,3}\Z",
    re.IGNORECASE,
)
_SENTENCE_END = re.compile(r"[.!?;]\s+(?=\S)|\n\s*(?=\S)")
_MAY_HAVE_ONE = re.compile(
    r"hpi|h\.p\.i|hopi|hpc|illness|(?:present(?:ing)?|current) (?:com|pro|inj|con|his)"
)
_CLINICIANS_NOTE = re.compile(
    r"physical exam|review of systems|past medical|vital|objective|pmh|ros:|\n(?:o|pe):"
)
_EXAMINATION = re.compile(r"physical|exam|objective|pe$|o/e", _FLAGS)
_COMPLAINT = re.compile(r"cc|chief|presenting|reason", _FLAGS)
_SOAP = re.compile(r"[OAP]:")


class History(NamedTuple):
    """The heading is `start..body_start`, and the next section's is `end..next_body_start`."""

    start: int
    body_start: int
    end: int
    next_body_start: int


class _Label(NamedTuple):
    kind: str  # the name of its list in history.toml, "soap" or "unlisted"
    name: str
    start: int
    end: int
    opens_line: bool
    stands_alone: bool = False

    @property
    def is_in_capitals(self) -> bool:
        """Short names do not count, since an abbreviation has capitals wherever it stands."""
        return self.name.isupper() and len(self.name) > 5


def _kind(match: re.Match[str]) -> str:
    return next(name for name, found in match.groupdict().items() if found and name in _WORDS)


def _is_heading(match: re.Match[str], *, opens_line: bool, opens_sentence: bool, after_gap: bool) -> bool:
    """Whether a listed name is written as a heading is, and not as a word of a sentence."""
    name, kind, close = match["name"], _kind(match), match.lastgroup
    stands_out = name.isupper() or " " in name
    if not opens_sentence:
        return close == "colon" and stands_out and kind not in {"details", "opening_otherwise"}
    if close == "colon":
        return opens_line or len(name) > 1
    if close == "dash":
        return len(name) > 1 and (opens_line or (name[0].isupper() and kind != "details"))
    if close == "alone" and opens_line and "." not in match["alone"]:
        return len(name) > 1
    if kind in {"details", "opening_otherwise"} or not (name[0].isupper() or " " in name):
        return False
    if close == "gap" or (close == "alone" and "." not in match["alone"]):
        return opens_line or after_gap or stands_out
    if close in {"stop", "alone"}:
        return len(name) > 4 and (stands_out or "." in match[close])
    # Nothing closes it, so the next word must begin something new.
    if kind != "opening" and _RUNS_ON.match(match.string, match.end()):
        return False
    following = match.string[match.end() + 1 : match.end() + 3]
    if kind == "opening":
        return opens_line and not following.islower() if name.isupper() else " " in name and opens_line
    is_new = following.istitle() or following[:1].isdigit() or (following.isupper() and not name.isupper())
    if opens_line:
        return name[0].isupper() and (is_new or " " in name or name in {"PMH", "PMHx", "ROS"})
    return is_new and name.isupper() and len(name) > 5


def _is_sectional(match: re.Match[str]) -> bool:
    """Whether a label that is not listed names a section, as "Attending exam:" does."""
    name = match["name"]
    # Alone on a line, only capitals tell a heading from a short sentence.
    is_label = match["alone"] is None or all(word[0].isupper() for word in re.findall(r"\w{4,}|^\w", name))
    return is_label and bool(_SECTIONAL.search(name)) and not _WITHIN.search(name)


def _labels(text: str) -> Iterator[_Label]:
    reached = 0
    for place in _PLACE.finditer(text):
        at = place.end()
        if at < reached:
            continue
        opens_line, opens_sentence = place.lastgroup == "line", place.lastgroup is not None
        start = place.start() if opens_line else at
        match = _LABEL.match(text, at) or (_BARE_LABEL.match(text, at) if opens_sentence else None)
        if match and _UNFINISHED.search(text, max(0, at - 12), at):
            # "As in the HPI", or a line that was wrapped in the middle of a sentence.
            is_wrapped = at - text.rfind("\n", 0, max(0, start - 1)) > 50 and "\n\n" not in text[at - 3 : at]
            if not opens_line or (is_wrapped and not (match.lastgroup == "colon" and match[0].istitle())):
                continue
        after_gap = place[0].endswith(("  ", "\t"))
        if match and _is_heading(
            match, opens_line=opens_line, opens_sentence=opens_sentence, after_gap=after_gap
        ):
            label = _Label(
                _kind(match), match["name"], start, match.end(), opens_line, match.lastgroup == "alone"
            )
        elif not opens_sentence:
            continue
        elif (match := _PHRASE.match(text, at)) and (opens_line or after_gap or match["dictated"]):
            label = _Label(_kind(match), "", start, start, opens_line)
        elif opens_line and (match := _SOAP.match(text, at)):
            label = _Label("soap", match[0], start, match.end(), opens_line)
        elif opens_line and (match := _ANY_LABEL.match(text, at)) and _is_sectional(match):
            label = _Label(
                "sectional", match["name"], start, match.end(), opens_line, match["alone"] is not None
            )
        elif (match := _UNLISTED.match(text, at)) and not _WITHIN.search(match[0]):
            label = _Label("unlisted", match[0][:-1], start, match.end(), opens_line)
        else:
            continue
        reached = max(label.end, at + 1)
        yield label


def _is_soap(text: str, label: _Label) -> bool:
    """Without an "S:", these letters may belong to the OPQRST or OLDCARTS of a pain."""
    if label.name == "A:":
        return bool(re.search(r"^\W*P:", text[label.end :], re.MULTILINE))
    return label.name == "O:" and not re.search(r"^\W*[QL]:", text, re.MULTILINE)


class _Note:
    def __init__(self, text: str) -> None:
        self.text = text
        labels = list(_labels(text))
        if not any(label.name.upper() == "S" for label in labels):
            labels = [label for label in labels if label.kind != "soap" or _is_soap(text, label)]
        if any(
            label.kind in {"background", "narrated"} or _EXAMINATION.match(label.name) for label in labels
        ):
            labels = [label for label in labels if label.kind != "dictated"]
        self.labels = labels
        self.ends = [*(label.start for label in labels[1:]), len(text)]
        self.last_to_open_line = max(
            (label.start for label in labels if label.opens_line and label.kind == "closing"), default=-1
        )

    def body(self, index: int) -> str:
        return self.text[self.labels[index].end : self.ends[index]].strip(" \t\r\n,")

    def _may_be_aside(self, label: _Label) -> bool:
        if label.kind in {"unlisted", "sectional", "dictated", "opening_otherwise"}:
            return not label.stands_alone
        if label.stands_alone or label.is_in_capitals or label.kind in {"opening", "phrases", "soap"}:
            return False
        if label.opens_line:
            return label.kind in {"background", "details"} and label.name.count(" ") < 2
        return label.kind != "closing" or label.start < self.last_to_open_line or label.name.islower()

    def _story_goes_on(self, index: int, *, is_first: bool) -> bool:
        label, body = self.labels[index], self.body(index)
        if label.kind == "opening_otherwise":
            return True
        if label.kind == "unlisted":
            return is_first and not _SECTIONAL.search(label.name) and bool(_STORY.search(body))
        if label.kind == "dictated":
            return "medical history" in body[:30].lower() and bool(_STORY.search(body))
        if label.opens_line:
            line, _, later_lines = body.partition("\n")
            return bool(
                _STORY.search(later_lines)
                or (is_first and label.kind == "details" and _WITNESSED.search(line))
            )
        if label.kind == "closing" and label.start > self.last_to_open_line:
            return False
        later = "".join(_SENTENCE_END.split(body, 1)[1:])
        if _STORY.search(body if is_first else later):
            return True
        following = self.labels[index + 1 : index + 2]
        is_only_one = is_first and all(other.opens_line for other in following)
        if is_only_one and (label.name.islower() or (later and label.kind != "narrated")):
            return True
        if following and following[0].opens_line and label.kind != "narrated" and later.count(" ") > 1:
            # The note's real headings open lines, and this paragraph ends in a sentence.
            return True
        return is_first and label.kind != "narrated" and bool(_PROSE.search(later))

    def _past_asides(self, index: int) -> int:
        """The label at which to go on looking, which is `index` itself if that one is a heading."""
        for ahead in islice(range(index, len(self.labels)), _MOST_ASIDES):
            if not self._may_be_aside(self.labels[ahead]):
                break
            if self._story_goes_on(ahead, is_first=ahead == index):
                return ahead + 1
        return index

    def history_from(self, index: int, *, is_last: bool) -> History:
        heading, at = self.labels[index], index + 1
        if is_last and not self.body(index):
            # Some templates put the complaint between the heading and the story.
            while at < len(self.labels) and _COMPLAINT.match(self.labels[at].name):
                at += 1
        while (further := self._past_asides(at)) > at:
            at = further
        if at == len(self.labels):
            return History(heading.start, heading.end, len(self.text), len(self.text))
        return History(heading.start, heading.end, self.labels[at].start, self.labels[at].end)

    def histories(self) -> list[History]:
        openings = [n for n, label in enumerate(self.labels) if label.kind == "opening"]
        if not openings and _CLINICIANS_NOTE.search(self.text.lower()):
            others = (n for n, label in enumerate(self.labels) if label.kind == "opening_otherwise")
            openings = [n for n in others if len(self.body(n).split()) > 3][:1]
        found = [self.history_from(n, is_last=n == openings[-1]) for n in openings]
        # Meditech has a banner, "HPI - Altered Mental Status", above the heading of the story itself.
        banners = {one for one, _ in pairwise(found) if not _is_told(self.text[one.body_start : one.end])}
        return [
            one
            for one in found
            if one not in banners and re.search(r"\w", self.text[one.body_start : one.end])
        ]


def _is_told(body: str) -> bool:
    return any(len(line.split()) > 7 or line.rstrip().endswith(".") for line in body.split("\n"))


def find_histories(text: str) -> list[History]:
    """Each history in a note, in order. There are two where a resident and an attending both wrote one."""
    lower = text.lower()
    # Most texts are not clinicians' notes, and this is much quicker than reading their labels.
    return _Note(text).histories() if _MAY_HAVE_ONE.search(lower) or _CLINICIANS_NOTE.search(lower) else []
