"""What the de-identifier takes and gives: spans, known identifiers, options and results."""

import re
from dataclasses import dataclass

TYPES = {
    "PATIENT": "Name of a patient, relative or household member",
    "PROVIDER": "Name of a clinician or other member of staff",
    "NAME": "Name of a person whose role is unclear",
    "HOSPITAL": "Hospital, clinic or other health care unit",
    "ORGANIZATION": "Employer, school or other organisation",
    "ADDRESS": "Street, city, county or postal code",
    "REGION": "State or country",
    "DATE": "Date",
    "AGE": "Age over 89",
    "PHONE": "Phone, fax or pager number",
    "EMAIL": "E-mail address",
    "URL": "Web or IP address",
    "ID": "Record, account, licence, vehicle, device or other number",
    "OTHER": "Other identifying term",
}
PEOPLE = ("PATIENT", "PROVIDER", "NAME")
MODES = ("tags", "generic", "surrogates", "relative")
GENERIC_TAG = "[PHI]"
_DISTANCE = r"(?:same (?:day|month)|(?:\d{1,3} (?:day|month|year)s? ){1,2}(?:before|after))"
TAG_PATTERN = re.compile(rf"\[(?:{'|'.join(TYPES)}|PHI|DATE {_DISTANCE}(?: to {_DISTANCE})?)\]")


def check_mode(mode: str) -> None:
    if mode not in MODES:
        raise ValueError(f"Unknown de-identification mode {mode!r}; choose one of {', '.join(MODES)}.")


@dataclass(frozen=True, order=True, slots=True)
class Span:
    """An identifier's place in a text, in code points."""

    start: int
    end: int
    type: str


@dataclass(frozen=True, slots=True)
class Known:
    """An identifier that came with the report, such as the patient's name in an HL7 field."""

    type: str
    value: str

    def __repr__(self) -> str:
        # The value must not reach a log or a traceback.
        return f"Known({self.type!r}, ...)"


@dataclass(frozen=True, slots=True)
class Options:
    """A study's choices.

    `transformer` is a token-classification model's hub name or folder. `crf` and `svm` switch the two
    learned parts: the tagger that adds finds, and the filter that drops false alarms. `patterns_only` leaves
    out all that rests on English words, for text in another language. `day_first` reads 03/04/2021 as
    3 April.
    """

    mode: str = "tags"
    always: tuple[str, ...] = ()
    never: tuple[str, ...] = ()
    transformer: str | None = None
    crf: bool = False
    svm: bool = True
    patterns_only: bool = False
    day_first: bool = False

    def __post_init__(self) -> None:
        check_mode(self.mode)
        # Lists read from JSON become tuples, so that options can key a cache.
        object.__setattr__(self, "always", tuple(self.always))
        object.__setattr__(self, "never", tuple(self.never))


@dataclass(frozen=True, slots=True)
class Replacement:
    """Where an identifier stood in the input, and where its stand-in stands in the output."""

    start: int
    end: int
    type: str
    output_start: int
    output_end: int


@dataclass(frozen=True, slots=True)
class Result:
    text: str
    replacements: tuple[Replacement, ...]
