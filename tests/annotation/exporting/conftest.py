from datetime import date

import pytest

from annotation.formats.record import Record
from annotation.reading.exclusions import exclude


@pytest.fixture
def corpus(cast):
    """`agreed`, `ruled`, `partial` (bleed is disputed), `unread` and `excluded`, in a batch each."""

    def add(name, split, patient, **fields):
        record = Record(f"{name}-00012", f"The {name} scan, “café” 🧠.\nNo shift.", patient, split, **fields)
        [report] = cast.add_reports([record])
        setattr(cast, name, report)
        return report

    identifiers = (("ID", "ACC-77001"), ("ID", "000451"), ("PATIENT", "Ida Quill"))
    described = {"date": date(2021, 3, 4), "icd_codes": ("I60.9", "R41"), "metadata": {"Site": "North"}}
    add("agreed", "train", "000451", identifiers=identifiers, **described)
    cast.read(cast.ann, bleed="2")
    cast.read(cast.bob, bleed="2")
    for name, split, patient in ("ruled", "test", "000452"), ("partial", "train", "000451"):
        add(name, split, patient)
        cast.read(cast.ann, bleed="1", note="Seen with Dr Quill")
        cast.read(cast.bob, bleed="0")
    cast.rule(cast.ruled, bleed="1")
    exclude(actor=cast.lead, study=cast.study, report=add("excluded", "dev", "000453"), reason="other")
    add("unread", "dev", "")
    return cast
