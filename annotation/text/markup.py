"""Text as HTML. Whatever a person wrote is escaped here, and nowhere else marked safe."""

import re
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import lru_cache
from html import escape

from markdown_it import MarkdownIt

from annotation.text.sections import find_sections
from deid import TAG_PATTERN

# Raw HTML stays text. Images are off, since one would make every reader's browser call another server.
_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table").disable("image")
_BLANK_LINES = re.compile(r"(?<=\n)(?>(?:[ \t\r]*+\n)+)")


def report_html(text: str) -> str:
    """The report with its headings and tags marked. Its text nodes hold one code point for each of `text`."""
    headings = [(section.start, section.body_start) for section in find_sections(text)]
    spans = [(start, end, '<b class="section">', "</b>") for start, end in headings]
    spans += [(*tag.span(), '<span class="tag">', "</span>") for tag in TAG_PATTERN.finditer(text)]
    parts, position = [], 0
    # A lone carriage return is a line end; before a line feed it must survive the browser's parser.
    text = re.sub(r"\r(?!\n)", "\n", text)
    for start, end, opening, closing in sorted(spans):
        if start >= position:
            parts += [escape(text[position:start]), opening, escape(text[start:end]), closing]
            position = end
    html = "".join([*parts, escape(text[position:])])
    # Blank lines are drawn as one small gap, so that more of the report fits on the screen.
    return _BLANK_LINES.sub(r'<span class="gap">\g<0></span>', html).replace("\r", "&#13;")


@lru_cache(maxsize=256)
def markdown_html(markdown: str) -> str:
    tokens = _MARKDOWN.parse(markdown)
    for token in tokens:
        # Column alignment is an inline style, which the content security policy forbids.
        token.attrs.pop("style", None)
        if token.type in ("heading_open", "heading_close"):
            token.tag = "h3"
    return str(_MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {}))


def difference_html(before: str, after: str) -> str:
    """`after`, with the words that were added and removed marked."""
    old, new = (re.findall(r"\S+\s*|\s+", text) for text in (before, after))
    matcher = SequenceMatcher(None, [word.strip() for word in old], [word.strip() for word in new])
    parts = []
    for change, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        removed, added = escape("".join(old[old_start:old_end])), escape("".join(new[new_start:new_end]))
        if change == "equal":
            parts.append(added)
        else:
            parts += [f"<del>{removed}</del>" if removed else "", f"<ins>{added}</ins>" if added else ""]
    return "".join(parts)


@dataclass(frozen=True, repr=False)
class Excerpt:
    before: str
    match: str = ""
    after: str = ""

    def __str__(self) -> str:
        return self.before + self.match + self.after


def excerpt_of(text: str, match: tuple[int, int] | None = None, length: int = 140) -> Excerpt:
    """Plain text to know a report by: around the words that were found, or else from its telling section."""

    def opening(rest: str, room: int) -> str:
        shown = re.sub(r"\s+", " ", rest[: 2 * length]).rstrip()
        return shown if len(shown) <= room else shown[:room] + "…"

    if match is None:
        start = next((s.body_start for s in find_sections(text) if s.key in ("impression", "hpi")), 0)
        return Excerpt(opening(text[start:].lstrip(), length))
    start, end = match
    before = re.sub(r"\s+", " ", text[max(0, start - length) : start]).lstrip()
    if len(before) > length // 2:
        before = "…" + before[-(length // 2) :].split(" ", 1)[-1]
    return Excerpt(before, " ".join(text[start:end].split()), opening(text[end:], length // 2))
