"""Synthetic head-CT reports: each patient has one condition, followed over a few scans.

The mix is that of an intensive care unit, with label shares near Table II of Shin et al. 2017.
"""

import datetime
import itertools
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from random import Random

from annotation.synthetic.grammar import Grammar, flatten, load_wording, tidy
from annotation.synthetic.reports import DATE_FORMATS, SyntheticPatient, SyntheticReport, serial_number

FINDINGS = ("bleed", "stroke", "mass_effect", "hydrocephalus")
LABEL_OF_COURSE = {"absent": "0", "resolved": "0", "stable": "1", "better": "1", "new": "2", "worse": "2"}
OTHER_LABEL_IF_HEDGED = {"absent": "2", "stable": "2", "new": "0", "worse": "1"}
HEDGE_CHANCE = {"absent": 0.015, "stable": 0.09, "new": 0.3, "worse": 0.15}
LOBES = ("frontal", "parietal", "temporal", "occipital", "frontoparietal", "temporoparietal")
ARTERIES = (
    ("MCA", "frontal operculum and insula"),
    ("MCA", "basal ganglia and corona radiata"),
    ("middle cerebral artery", "frontal and temporal lobes"),
    ("PCA", "occipital lobe"),
    ("anterior cerebral artery", "parasagittal frontal lobe"),
)
CHANCE_FIRST_SCAN_IS_PRESENTATION = 0.52
CHANCE_OF_WORSENING = 0.2


@dataclass(frozen=True)
class Condition:
    share: float
    ages: tuple[int, int]
    codes: list[str]
    chances: Mapping[str, float]
    """How often a patient with the condition has each finding."""
    abnormal: bool
    grammar: Grammar


@cache
def _conditions() -> list[Condition]:
    common = flatten(load_wording("head_ct"))
    return [
        Condition(
            share=table["share"],
            ages=tuple(table["ages"]),
            codes=table["codes"],
            chances=table["chances"],
            abnormal=name != "normal",
            grammar=Grammar(common | flatten(table["wording"])),
        )
        for name, table in load_wording("head_ct_conditions").items()
    ]


def severity(findings: Mapping[str, str], *, abnormal: bool) -> str:
    return max("1" if abnormal else "0", *findings.values())


def head_ct_reports(count: int, *, seed: int = 0) -> Iterator[SyntheticReport]:
    """Stream reports labelled for the `head-ct` scheme. A longer run begins with the shorter one."""
    rng = Random(f"head-ct/{seed}")
    accessions = (f"CT{serial_number(seed, position + 500)}" for position in itertools.count())
    patients = (
        _Case(rng, serial_number(seed, position)).reports(accessions) for position in itertools.count()
    )
    return itertools.islice(itertools.chain.from_iterable(patients), count)


class _Case:
    """One patient's illness, which moves on from scan to scan."""

    def __init__(self, rng: Random, record_number: str) -> None:
        self.rng = rng
        [self.condition] = rng.choices(_conditions(), [condition.share for condition in _conditions()])
        self.patient = SyntheticPatient.invent(rng, record_number=record_number, ages=self.condition.ages)
        side, other_side = rng.sample(("left", "right"), 2)
        artery, territory = rng.choice(ARTERIES)
        self.anatomy = {"side": side, "other_side": other_side, "lobe": rng.choice(LOBES)}
        self.anatomy |= {"artery": artery, "territory": territory}
        self.millimetres = {"bleed": rng.randint(6, 16), "mass_effect": rng.randint(3, 7)}
        self.millimetres["hydrocephalus"] = rng.randint(9, 14)
        self.present = {task for task, chance in self.condition.chances.items() if rng.random() < chance}

    def reports(self, accessions: Iterator[str]) -> Iterator[SyntheticReport]:
        rng, day = self.rng, self.patient.first_visit
        presenting = not self.present or rng.random() < CHANCE_FIRST_SCAN_IS_PRESENTATION
        prior = None if presenting else day - datetime.timedelta(rng.randint(1, 4))
        for _ in range(rng.choice((1, 2, 2, 2, 3, 3, 4)) if self.present else 1):
            yield self._report(next(accessions), day, prior)
            prior, day = day, day + datetime.timedelta(rng.choice((1, 1, 1, 2, 3, 6)))

    def _advance(self) -> dict[str, str]:
        """What each finding has done since the prior scan."""
        rng, chances = self.rng, self.condition.chances
        worsening = rng.random() < CHANCE_OF_WORSENING
        courses = dict.fromkeys(FINDINGS, "absent")
        for task in chances:
            if task not in self.present:
                if worsening and rng.random() < chances[task]:
                    courses[task] = "new"
                    self.present.add(task)
            elif worsening:
                courses[task] = "worse" if rng.random() < 0.6 else "stable"
            elif chances[task] < 1 and task != "stroke" and rng.random() < 0.1:
                courses[task] = "resolved"
                self.present.remove(task)
            else:
                can_shrink = self.millimetres.get(task, 4) > (7 if task == "hydrocephalus" else 3)
                courses[task] = "better" if can_shrink and rng.random() < 0.25 else "stable"
        return courses

    def _measure(self, courses: Mapping[str, str], hedges: Mapping[str, str]) -> dict[str, str]:
        facts: dict[str, str] = {}
        for task, before in self.millimetres.items():
            growth = 1 if task in hedges else self.rng.randint(2, 5)
            now = self.millimetres[task] = before + {"worse": growth, "better": -2}.get(courses[task], 0)
            facts |= {f"{task}_mm": str(now), f"{task}_prior_mm": str(before)}
        bleed, before = int(facts["bleed_mm"]), int(facts["bleed_prior_mm"])
        facts["bleed_cm"] = f"{bleed * 0.27:.1f} x {bleed * 0.19:.1f} cm"
        facts["bleed_prior_cm"] = f"{before * 0.27:.1f} x {before * 0.19:.1f} cm"
        return facts

    def _report(self, accession: str, day: datetime.date, prior: datetime.date | None) -> SyntheticReport:
        rng = self.rng
        if prior:
            courses = self._advance()
        else:
            courses = {task: "new" if task in self.present else "absent" for task in FINDINGS}
        hedges = {
            task: OTHER_LABEL_IF_HEDGED[course]
            for task, course in courses.items()
            # What defines a condition is never in doubt when it is first seen.
            if not (course == "new" and self.condition.chances[task] == 1)
            and rng.random() < HEDGE_CHANCE.get(course, 0)
        }
        date_format = rng.choice(DATE_FORMATS)
        facts = self.patient.facts(rng, day=day, date_format=date_format)
        facts |= self.anatomy | self._measure(courses, hedges)
        facts |= {"accession": accession, "prior_date": prior.strftime(date_format) if prior else ""}
        findings = {task: LABEL_OF_COURSE[course] for task, course in courses.items()}
        return SyntheticReport(
            source_id=accession,
            source_patient=self.patient.record_number,
            patient_name=self.patient.name,
            text=self._write(courses, hedges, facts),
            date=day,
            codes=(rng.choice(self.condition.codes),),
            metadata=self.patient.metadata(day),
            labels={"severity": severity(findings, abnormal=self.condition.abnormal), **findings},
            hedges=hedges,
        )

    def _write(self, courses: Mapping[str, str], hedges: Mapping[str, str], facts: dict[str, str]) -> str:
        rng, grammar = self.rng, self.condition.grammar

        def say(rule: str) -> str:
            return grammar.sentences(rule, rng, facts)

        visit = "follow_up" if facts["prior_date"] else "first"
        facts["new"] = grammar.phrase(f"new.{visit}", rng, facts)
        rules = {task: f"{task}.{course}{'_hedged' * (task in hedges)}" for task, course in courses.items()}
        facts |= {f"{task}_finding": say(rule) for task, rule in rules.items()}
        facts["background_finding"] = say("background")
        if int(facts["age"]) > 64 and self.condition.abnormal and rng.random() < 0.6:
            facts["background_finding"] = f"{facts['background_finding']} {say('aging')}".strip()
        facts |= {
            "indication_text": say(f"indication.{visit}"),
            "comparison_text": say(f"comparison.{visit}"),
        }

        notable = [task for task in FINDINGS if courses[task] != "absent" or task in hedges]
        notable.sort(key=lambda task: LABEL_OF_COURSE[courses[task]] != "2")
        urgent = any(LABEL_OF_COURSE[course] == "2" for course in courses.values())
        points = [say(f"impression.{rules[task]}") for task in notable]
        points.append(say("impression.urgent" if urgent else f"impression.calm.{visit}"))
        points = [point for point in points if point]
        if len(points) > 1 and rng.random() < 0.65:
            facts["impression_text"] = "\n".join(f"{n}. {point}" for n, point in enumerate(points, 1))
        else:
            facts["impression_text"] = " ".join(points)
        # Calm results are telephoned too, or a model would learn the call instead of the findings.
        facts["call_text"] = f"\n\n{say('call')}" if rng.random() < (0.35 if urgent else 0.2) else ""
        return tidy(grammar.phrase("report", rng, facts))
