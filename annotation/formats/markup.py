"""The text of an attachment: plain, or (X)HTML or RTF with its layout kept as line breaks."""

import base64
import re
from html.parser import HTMLParser

from striprtf.striprtf import rtf_to_text

from annotation.formats.errors import BadValue

_BLOCKS = {
    "p",
    "div",
    "tr",
    "li",
    "dt",
    "dd",
    "pre",
    "table",
    "blockquote",
    "hr",
    *(f"h{n}" for n in range(1, 7)),
}
_HIDDEN = {"script", "style", "title"}
# Media types are matched by their second half, which is all that HL7 gives.
PLAIN_TYPES = {"plain", "markdown"}
_HTML_TYPES = {"html", "htm", "xhtml", "xhtml+xml"}
TEXT_TYPES = {*PLAIN_TYPES, *_HTML_TYPES, "rtf", "x-rtf", "richtext"}

_PAGE = re.compile(r"<(?:!doctype html|html|body)\b[^<>]*>|</(?:p|div|table|ul|ol|pre)>", re.IGNORECASE)
_TAGS = r"br|p|div|b|i|u|em|strong|span|font|su[bp]|li|h[1-6]"
_STRAY_TAG = re.compile(rf"<br ?/?>|<p>|</(?:{_TAGS})>", re.IGNORECASE)
_NOT_A_TAG = re.compile(rf"<(?!/?(?:{_TAGS})(?: [^<>]*=[^<>]*)? ?/?>)", re.IGNORECASE)
_RTF_START = "{\\rtf"
_RTF_BRACE = re.compile(r"\\.|[{}]", re.DOTALL)


class _TextOfHtml(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.parts: list[str] = []
        self.hidden = self.preformatted = False

    def _mark(self, tag: str, *, opens: bool) -> None:
        if tag in _HIDDEN:
            self.hidden = opens
        elif tag == "pre":
            self.preformatted = opens
        if (tag == "br" and opens) or (tag in _BLOCKS and not self._at_line_start()):
            self.parts.append("\n")
        elif tag in {"td", "th"} and not self._at_line_start() and not self.parts[-1].endswith(" "):
            self.parts.append(" ")

    def _at_line_start(self) -> bool:
        return not self.parts or self.parts[-1].endswith("\n")

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._mark(tag, opens=True)

    def handle_endtag(self, tag: str) -> None:
        self._mark(tag, opens=False)

    def handle_data(self, data: str) -> None:
        if not self.preformatted:
            data = re.sub(r"[ \t\r\n]+", " ", data)
            if self._at_line_start() or self.parts[-1].endswith(" "):
                data = data.lstrip(" ")
        if data and not self.hidden:
            self.parts.append(data)


def html_text(markup: str) -> str:
    parser = _TextOfHtml()
    try:
        parser.feed(markup)
        parser.close()
    except AssertionError:  # how the parser rejects a malformed declaration
        raise BadValue("its HTML is damaged") from None
    return _tidy("".join(parser.parts))


def _tidy(text: str) -> str:
    # A no-break space or a soft hyphen inside a name would hide it from the de-identifier.
    text = text.replace("\xa0", " ").replace("\xad", "")
    return "\n".join(line.rstrip() for line in text.split("\n")).strip()


def _rtf_end(text: str, start: int) -> int:
    depth = 0
    for brace in _RTF_BRACE.finditer(text, start):
        depth += {"{": 1, "}": -1}.get(brace[0], 0)
        if not depth:
            return brace.end()
    return len(text)


def _without_rtf(text: str) -> str:
    """Convert RTF to text, one document at a time, since the library drops whatever follows the first."""
    parts, end = [], 0
    while (start := text.find(_RTF_START, end)) >= 0:
        parts.append(text[end:start])
        end = _rtf_end(text, start)
        try:
            parts.append(rtf_to_text(text[start:end]))  # type: ignore[no-untyped-call]
        except (ValueError, LookupError, TypeError, OverflowError):
            raise BadValue("its RTF is damaged") from None
    return "\n".join(filter(None, map(_tidy, [*parts, text[end:]])))


def plain_text(text: str) -> str:
    """Text without its markup, which is told from the content, since senders call RTF and HTML plain text."""
    if _RTF_START in text:
        return _without_rtf(text)
    if _PAGE.search(text):
        return html_text(text)
    if _STRAY_TAG.search(text):
        # Plain text with a few tags keeps its lines, and signs such as that in "<LLN".
        return html_text(f"<pre>{_NOT_A_TAG.sub('&lt;', text)}</pre>")
    return text


def base64_bytes(encoded: str) -> bytes:
    try:
        return base64.b64decode("".join(encoded.split()).rstrip("=") + "==", b"-_")
    except ValueError:
        raise BadValue("its attachment is not valid base64 text") from None


def attachment_text(text: str, subtype: str) -> str:
    return html_text(text) if subtype in _HTML_TYPES else plain_text(text)
