"""Simulated readers, who sometimes slip and who differ where a report hedges."""

from dataclasses import dataclass
from random import Random

from annotation.synthetic.head_ct import FINDINGS, severity
from annotation.synthetic.reports import SyntheticReport

SLIPS = {"0": "1", "1": "02", "2": "1"}


@dataclass(frozen=True)
class SimulatedReader:
    name: str
    slip_rate: float = 0.015
    """The chance of a wrong answer to a task that the text states plainly."""
    hedge_rate: float = 0.35
    """The chance of taking a hedged task the other way."""

    def read(self, report: SyntheticReport) -> dict[str, str]:
        """This reader's answers: the same each time, and independent of any other reader's."""
        rng = Random(f"{self.name}/{report.source_id}")
        if "ams" in report.labels:
            return {"ams": self._answer(rng, report, "ams", slips="10"[int(report.labels["ams"])])}
        findings = {
            task: self._answer(rng, report, task, slips=SLIPS[report.labels[task]]) for task in FINDINGS
        }
        # A reader's severity follows from the findings as that reader understood them.
        overall = severity(findings, abnormal=report.labels["severity"] != "0")
        if rng.random() < self.slip_rate:
            overall = rng.choice(SLIPS[overall])
        return {"severity": overall, **findings}

    def _answer(self, rng: Random, report: SyntheticReport, task: str, *, slips: str) -> str:
        if task in report.hedges and rng.random() < self.hedge_rate:
            return report.hedges[task]
        return rng.choice(slips) if rng.random() < self.slip_rate else report.labels[task]
