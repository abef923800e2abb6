"""Run the detectors and merge what they find."""

import re
from collections.abc import Callable, Iterable
from itertools import groupby

from deid.detectors.addresses import find_addresses
from deid.detectors.affiliations import find_affiliations
from deid.detectors.ages import find_ages
from deid.detectors.crf import find_with_crf
from deid.detectors.dates import find_dates
from deid.detectors.dictation import find_dictated
from deid.detectors.false_alarms import is_false_alarm
from deid.detectors.known import KnownIdentifiers, find_repeats, study_terms
from deid.detectors.numbers import find_numbers, find_web_addresses
from deid.detectors.organizations import find_organizations
from deid.detectors.people import find_nicknames, find_people, find_titled_names
from deid.detectors.places import find_places
from deid.detectors.roads import find_roads
from deid.detectors.transformer import find_with_transformer
from deid.detectors.venues import find_venues
from deid.document import Document, Find
from deid.spans import PEOPLE, TAG_PATTERN, Known, Options, Span
from deid.views import MASK, View, masked, unescaped, unglued

DEFAULTS = Options()
# The surest come first, and each leaves alone the words that those before it have claimed.
RULES = (
    find_web_addresses,
    find_dates,
    find_dictated,
    find_addresses,
    find_roads,
    find_numbers,
    find_ages,
    find_organizations,
    find_venues,
    find_affiliations,
    find_places,
    find_nicknames,
    find_people,
)
PATTERNS = (find_web_addresses, find_dates, find_numbers, find_ages, find_titled_names)
# Text settles in two passes, seldom three. The limit keeps time linear on text built to go on for ever.
MOST_PASSES = 8
_UNMASKED = re.compile(rf"[^{MASK}\s](?:[^{MASK}]*[^{MASK}\s])?")


def find_spans(text: str, *, known: Iterable[Known] = (), options: Options = DEFAULTS) -> list[Span]:
    """The identifiers in a text, sorted and not overlapping.

    Taking one identifier out can expose another, so the text is read again, as it would look tagged,
    until nothing more is found. That is also why de-identifying tagged output changes nothing.
    """
    decoded = unescaped(text)
    spaced = unglued(decoded.text)
    identifiers = KnownIdentifiers(known)
    tags = [tag.span() for tag in TAG_PATTERN.finditer(spaced.text)]
    spans: list[Span] = []
    for _ in range(MOST_PASSES):
        tagged = masked(spaced.text, sorted(tags + [(span.start, span.end) for span in spans]))
        found = _read(Document(tagged.text), identifiers, options, is_first_pass=not spans)
        if not found:
            break
        spans += _in_original(found, tagged)
    return sorted(_in_original(_in_original(spans, spaced), decoded))


def _in_original(spans: list[Span], view: View) -> list[Span]:
    if not view.is_rewritten:
        return spans
    return [Span(view.original(span.start), view.original(span.end), span.type) for span in spans]


def apply_rules(doc: Document, rules: Iterable[Callable[[Document], Iterable[Find]]] = RULES) -> list[Find]:
    return [find for rule in rules for find in doc.claim(rule(doc))]


def _read(
    doc: Document, identifiers: KnownIdentifiers, options: Options, *, is_first_pass: bool
) -> list[Span]:
    finds = apply_rules(doc, PATTERNS if options.patterns_only else RULES)
    if options.crf and not options.patterns_only:
        finds += find_with_crf(doc)
    if options.transformer and is_first_pass and not options.patterns_only:
        finds += find_with_transformer(doc, options.transformer)
    if options.svm:
        finds = [find for find in finds if not (find.doubtful and is_false_alarm(doc, find))]
    kept = study_terms(options.never).find(doc)
    finds = _without(finds, kept, doc)
    if finds:
        finds += _without(list(find_repeats(doc, finds)), kept, doc)
    # What came with the report is first, to give its type, and goes even if the study would keep the word.
    finds = [*identifiers.find(doc), *finds, *study_terms(options.always).find(doc)]
    return _merge(doc, finds) if finds else []


def _without(finds: list[Find], kept: list[Find], doc: Document) -> list[Find]:
    """The finds, cut around the words that must stay."""
    if not kept:
        return finds
    stays = {i for find in kept for i in doc.covered(find.start, find.end)}
    pieces = []
    for find in finds:
        words = doc.covered(find.start, find.end)
        if stays.isdisjoint(words):
            pieces.append(find)
            continue
        for goes, run in groupby(words, key=lambda i: i not in stays):
            if goes:
                indexes = list(run)
                pieces.append(doc.find(indexes[0], indexes[-1], find.type, doubtful=find.doubtful))
    return pieces


def _merge(doc: Document, finds: list[Find]) -> list[Span]:
    """Join finds that overlap, and the parts of one name. The earliest in the list gives the type."""
    groups: list[tuple[int, int, tuple[bool, int]]] = []
    for rank, find in sorted(enumerate(finds), key=lambda ranked: ranked[1].start):
        priority = (find.type == "NAME", rank)
        if groups:
            start, end, best = groups[-1]
            is_one_name = find.type in PEOPLE and finds[best[1]].type in PEOPLE
            if find.start < end or (is_one_name and doc.text[end : find.start] in ("", " ", "-", "^")):
                groups[-1] = (start, max(end, find.end), min(best, priority))
                continue
        groups.append((find.start, find.end, priority))
    return [
        Span(*piece.span(), finds[rank].type)
        for start, end, (_, rank) in groups
        for piece in _UNMASKED.finditer(doc.text, start, end)
    ]
