"""The text of an HL7 v2 report, from its OBX and NTE segments."""

import re
from collections.abc import Callable, Iterator
from itertools import groupby
from typing import NamedTuple

from annotation.formats.decoding import decode_claimed
from annotation.formats.errors import BadValue
from annotation.formats.hl7_messages import Segment, Segments, raw_field
from annotation.formats.markup import TEXT_TYPES, attachment_text, base64_bytes, plain_text

# Sites send the standard's letters or words of their own. "Wet Read" is preliminary, while W is wrong.
PRELIMINARY = {"P", "I", "R", "S", "PRELIM", "PRELIMINARY", "WET READ", "PARTIAL", "DRAFT"}
CORRECTED = {"C", "A", "B", "CORRECTED", "AMENDED", "ADDENDUM", "ADDENDED", "EDITED"}
WITHDRAWN = {"D", "W"}
_STATUSES = {"F", "FINAL", "X", "U", "V", "O", *PRELIMINARY, *CORRECTED, *WITHDRAWN}
_TEXT_TYPES = {"ST", "TX", "FT", ""}
_CODE = re.compile(r"[A-Z0-9]{0,4}(?:\^.*)?")
# The segments from which something is taken.
_READ = {"MSH", "EVN", "PID", "NK1", "PV1", "ORC", "OBR", "TXA", "DG1", "OBX", "NTE"}


class _Line(NamedTuple):
    kind: str  # OBX-3, or "NTE"
    text: str


def _rejoined(observation: Segment, bar: str) -> Segment:
    """An OBX whose text holds field separators that were not escaped, with its fields back in their places.

    The status shows how far the fields have shifted. Without one, the text goes on while the fields do.
    """
    if not any(observation[6:11]) and raw_field(observation, 11):
        return observation
    statuses = [n for n in range(6, len(observation)) if observation[n].strip().upper() in _STATUSES]
    # A lone letter in the text can look like a status, but the real one mostly follows an empty field.
    likely = sorted((n for n in statuses if n >= 11), key=lambda n: bool(observation[n - 1]))
    status = (likely or statuses[-1:] or [len(observation)])[0]
    last = max(5, status - 6) if statuses else 5
    # Only a short string can have units in OBX-6.
    if not (status == 11 and observation[2].strip().upper() == "ST"):
        last = max([last, *(n for n in range(6, min(status, 11)) if " " in observation[n].strip())])
        while last + 1 < status and observation[last + 1].strip(' "'):
            last += 1
    text = bar.join(observation[5 : last + 1]).rstrip(bar)
    rest = observation[status:] if statuses else observation[last + 6 :]
    return [*observation[:5], text, *[""] * 5, *rest]


def _comment(note: Segment, bar: str) -> str:
    """NTE-3, with whatever an unescaped separator pushed into the place of NTE-4's code."""
    last = 3
    while not _CODE.fullmatch(raw_field(note, last + 1).strip()):
        last += 1
    return bar.join(note[3 : last + 1])


class ReportText:
    def __init__(self, report: Segments, leave_out: Callable[[str], None]) -> None:
        self.report, self.leave_out = report, leave_out
        # OBX-11 of each line of text, withdrawn ones included.
        self.statuses: set[str] = set()
        self.has_unread_attachment = False
        self.lines = list(self._lines())

    def _lines(self) -> Iterator[_Line]:
        bar = self.report.separators[0]
        # A note is about the segment before it.
        subject = ""
        for segment in self.report.segments:
            name = segment[0]
            if name == "NTE" and subject in {"OBR", "TXA", "OBX"}:
                yield _Line(name, self._unescaped(_comment(segment, bar)))
            elif name == "NTE":
                self.leave_out(f"NTE segments after {subject}")
            elif name == "OBX":
                text, status = self._observed(segment)
                subject = "a deleted OBX" if status in WITHDRAWN else name
                if text is not None:
                    self.statuses.add(status)
                    if status in WITHDRAWN:
                        self.leave_out("OBX segments marked as deleted or wrong")
                    else:
                        yield _Line(raw_field(segment, 3), text)
            elif name in {"MSH", "PID", "ORC", "OBR", "TXA"}:
                subject = name
            elif name not in _READ:
                self.leave_out(f"{name} segments")

    def _unescaped(self, raw: str) -> str:
        return "" if raw == '""' else self.report.unescape(raw.replace(self.report.separators[2], "\n"))

    def _observed(self, observation: Segment) -> tuple[str | None, str]:
        """An OBX segment's text, or None if it holds something else, and its status."""
        kind, text = raw_field(observation, 2).strip().upper(), None
        if kind in _TEXT_TYPES and len(observation) > 5:
            observation = _rejoined(observation, self.report.separators[0])
        if kind in _TEXT_TYPES:
            text = self._unescaped(raw_field(observation, 5))
        elif kind == "ED":
            text = self._attached(raw_field(observation, 5))
        else:
            self.leave_out(f"OBX segments of type {kind if re.fullmatch('[A-Z]{2,3}', kind) else 'unknown'}")
        return text, raw_field(observation, 11).strip().upper()

    def _attached(self, value: str) -> str | None:
        _, family, subtype, encoding, data = [*value.split(self.report.separators[1], 4), *[""] * 4][:5]
        subtype = (subtype or family).strip().lower().rpartition("/")[2]
        if subtype not in {*TEXT_TYPES, "text", "txt"}:
            self.has_unread_attachment = True
            named = subtype.upper() if re.fullmatch(r"[a-z0-9.+-]{1,20}", subtype) else "unknown"
            self.leave_out(f"OBX attachments of type {named}")
            return None
        if encoding.lower() not in {"base64", "hex"}:
            return attachment_text(self._unescaped(data), subtype)
        data = self._unescaped(data)
        try:
            content = bytes.fromhex(data) if encoding.lower() == "hex" else base64_bytes(data)
        except ValueError:
            raise BadValue("its attachment is not valid hexadecimal text") from None
        return attachment_text(decode_claimed(content, self.report.character_set)[0], subtype)

    def whole(self) -> str:
        if not self.statuses and self.has_unread_attachment:
            raise BadValue("its report is an attachment that is not plain text, HTML or RTF")
        # A page of RTF or HTML may be spread over the lines of one kind of observation.
        runs = groupby(self.lines, key=lambda line: line.kind)
        text = "\n".join(plain_text("\n".join(line.text for line in run)) for _, run in runs).strip()
        if not text:
            raise BadValue("it has no text in an NTE segment, or an OBX segment of type ST, TX or FT")
        return text
