import re
from html.parser import HTMLParser

from hypothesis import given
from hypothesis import strategies as st

from annotation.text.markup import excerpt_of, report_html

PIECES = [
    "FINDINGS:",
    "Impression: ",
    "[DATE]",
    "[NAME]:",
    "\r\n",
    "\n",
    "\r",
    " ",
    "<b>",
    "&amp;",
    "🧠",
    "é",
    "word",
]


class Parsed(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.text, self.elements = "", set()
        self.feed(html)
        self.close()

    def handle_starttag(self, tag, attributes):
        self.elements.add((tag, *dict(attributes).values()))

    def handle_data(self, data):
        self.text += data


@given(st.lists(st.sampled_from(PIECES)).map("".join))
def test_the_html_has_the_texts_own_characters_at_their_own_offsets(text):
    parsed = Parsed(report_html(text))
    assert parsed.text == re.sub(r"\r(?!\n)", "\n", text)
    assert parsed.elements <= {("b", "section"), ("span", "tag"), ("span", "gap")}


def test_an_excerpt_shows_the_words_searched_for_or_else_the_impression():
    text = f"FINDINGS: {'Normal. ' * 30}A small Lipoma.\nIMPRESSION: No acute\nfinding."
    assert str(excerpt_of(text)) == "No acute finding."
    start = text.index("Lipoma")
    assert "A small Lipoma." in str(excerpt_of(text, (start, start + len("Lipoma"))))
