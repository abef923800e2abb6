"""The text of an attachment: plain, or (X)HTML with its layout kept as line breaks."""

import base64
import re
from html.parser import HTMLParser

from annotation.formats.decoding import decode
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
HTML_TYPES = {"text/html", "application/xhtml+xml"}
TEXT_TYPES = {"text/plain", "text/markdown", *HTML_TYPES}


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
    return "\n".join(line.rstrip() for line in "".join(parser.parts).split("\n")).strip()


def attachment_text(encoded: str, media_type: str) -> str:
    try:
        text = decode(base64.b64decode("".join(encoded.split()).rstrip("=") + "==", b"-_"))
    except ValueError:
        raise BadValue("its attachment is not valid base64 text") from None
    return html_text(text) if media_type in HTML_TYPES else text
