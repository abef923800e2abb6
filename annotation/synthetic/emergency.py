"""Synthetic emergency department notes, labelled for altered mental status."""

import datetime
import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from random import Random

from annotation.synthetic.grammar import Grammar, flatten, load_wording, tidy
from annotation.synthetic.reports import DATE_FORMATS, SyntheticPatient, SyntheticReport, serial_number

ALTERED_MENTAL_STATUS_CODES = ("R41.82", "R41.82", "R41.0", "R40.4")
CHANCE_OF_THAT_CODE = {"0": 0.03, "1": 0.8}
PARTS = ("opening", "story", "mentation", "review", "general", "exam", "neuro", "assessment", "plan")


@dataclass(frozen=True)
class Presentation:
    share: float
    ages: tuple[int, int]
    code: str
    altered: float
    """The share of these patients whose mental status is altered."""
    hedged: float
    """The share of these notes that leave room for doubt."""
    vitals: dict[str, list[int]]
    grammars: dict[str, Grammar]
    """The wording for each label."""


@cache
def _presentations() -> list[Presentation]:
    wording = load_wording("emergency")
    common, vitals = flatten(wording["common"]), wording["vitals"]
    return [
        Presentation(
            share=table["share"],
            ages=tuple(table["ages"]),
            code=table["code"],
            altered=table["altered"],
            hedged=table["hedged"],
            vitals=vitals | table.get("vitals", {}),
            grammars={
                label: Grammar(common | flatten(wording[state]) | flatten(table["wording"]))
                for label, state in (("0", "alert"), ("1", "altered"))
            },
        )
        for table in load_wording("emergency_presentations").values()
    ]


def emergency_notes(count: int, *, seed: int = 0) -> Iterator[SyntheticReport]:
    """Stream notes labelled for the `ams` scheme. A longer run begins with the shorter one."""
    return itertools.islice(_visits(Random(f"emergency/{seed}"), seed), count)


def _visits(rng: Random, seed: int) -> Iterator[SyntheticReport]:
    encounters = (f"ED{serial_number(seed, position + 500)}" for position in itertools.count())
    shares = [presentation.share for presentation in _presentations()]
    for position in itertools.count():
        [presentation] = rng.choices(_presentations(), shares)
        patient = SyntheticPatient.invent(
            rng, record_number=serial_number(seed, position), ages=presentation.ages
        )
        day = patient.first_visit
        history = {"past": presentation.grammars["0"].phrase("history", rng, {})}
        for _ in range(rng.choice((1, 1, 1, 1, 2, 2, 3))):
            yield _note(rng, next(encounters), patient, presentation, day, history)
            day += datetime.timedelta(rng.randint(20, 300))


def _note(
    rng: Random,
    encounter: str,
    patient: SyntheticPatient,
    presentation: Presentation,
    day: datetime.date,
    history: dict[str, str],
) -> SyntheticReport:
    label, other_label = ("1", "0") if rng.random() < presentation.altered else ("0", "1")
    hedged = rng.random() < presentation.hedged
    grammar = presentation.grammars[label]
    facts = patient.facts(rng, day=day, date_format=rng.choice(DATE_FORMATS)) | history
    facts |= {name: str(rng.randint(*limits)) for name, limits in presentation.vitals.items()}
    facts["temperature"] = f"{int(facts['decidegrees']) / 10:.1f}"
    facts["informant"] = grammar.phrase("companion", rng, facts)
    facts["symptom"] = grammar.phrase("complaint", rng, facts)
    for part in PARTS:
        rule = f"{part}_hedged" if hedged and part in ("mentation", "neuro", "assessment") else part
        facts[f"{part}_text"] = grammar.sentences(rule, rng, facts)
    codes = [presentation.code]
    if rng.random() < CHANCE_OF_THAT_CODE[label]:
        codes.append(rng.choice(ALTERED_MENTAL_STATUS_CODES))
    return SyntheticReport(
        source_id=encounter,
        source_patient=patient.record_number,
        patient_name=patient.name,
        text=tidy(grammar.phrase("note", rng, facts)),
        date=day,
        codes=tuple(codes),
        metadata=patient.metadata(day),
        labels={"ams": label},
        hedges={"ams": other_label} if hedged else {},
    )
