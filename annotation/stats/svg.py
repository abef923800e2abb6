"""A small SVG canvas whose drawings need no stylesheet, script or style attribute.

Ink is `currentColor`, so a drawing inside a page follows its light or dark text colour, and a strict
content security policy has nothing to block. A standalone file brings its own ink and paper.
"""

from xml.etree.ElementTree import Element, SubElement, tostring

INK, PAPER = "#1b1f24", "#ffffff"
ACCENT = "#2f7fc8"  # over 3:1 against white and against near-black


class Canvas:
    def __init__(self, width: int, height: int, description: str) -> None:
        self.root = Element("svg", xmlns="http://www.w3.org/2000/svg", viewBox=f"0 0 {width} {height}")
        self.root.attrib |= {"width": str(width), "height": str(height), "role": "img"}
        self.root.attrib |= {"font-family": "system-ui, sans-serif", "font-size": "13"}
        SubElement(self.root, "title").text = _printable(description)

    def add(self, tag: str, tip: str = "", **attributes: str | float) -> Element:
        element = SubElement(self.root, tag)
        for name, value in attributes.items():
            element.set(name.replace("_", "-"), value if isinstance(value, str) else f"{round(value, 2):g}")
        if tip:
            SubElement(element, "title").text = _printable(tip)
        return element

    def text(self, x: float, y: float, words: str, anchor: str = "start", **attributes: str | float) -> None:
        """Draw a line of text, with `y` at its middle."""
        element = self.add("text", "", x=x, y=y + 4.5, text_anchor=anchor, fill="currentColor", **attributes)
        element.text = _printable(words)

    def line(
        self, x1: float, y1: float, x2: float, y2: float, stroke: str = "currentColor", **attributes: float
    ) -> None:
        self.add("line", "", x1=x1, y1=y1, x2=x2, y2=y2, stroke=stroke, **attributes)

    def inline(self) -> str:
        return tostring(self.root, encoding="unicode")

    def standalone(self) -> str:
        root = Element("svg", self.root.attrib, color=INK)
        title, *drawing = self.root
        root.extend([title, Element("rect", width="100%", height="100%", fill=PAPER), *drawing])
        return '<?xml version="1.0" encoding="UTF-8"?>\n' + tostring(root, encoding="unicode")


def _printable(words: str) -> str:
    """Remove control characters, which XML cannot hold even when escaped."""
    return "".join(character if character.isprintable() else " " for character in words)
