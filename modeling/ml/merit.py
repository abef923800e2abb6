"""Whether a task's model has earned the right to be shown to readers."""

from dataclasses import dataclass

import numpy as np

from modeling.ml.arrays import Floats, Integers
from modeling.ml.intervals import Bootstrap, Resampled
from modeling.ml.results import Shows
from modeling.ml.scoring import can_score

# The shares of resamples in which a model must be ahead. One that builds on the rules risks little by
# replacing them, whereas one that is no better than the commonest label would only mislead readers.
AHEAD_OF_RULES = 0.8
AHEAD_OF_COMMONEST = 0.975
KEEPS_RULES = "The question keeps its rules."
_SHOWS_NOTHING = "Readers see no suggestion for this question."


@dataclass(frozen=True)
class Merit:
    shows: Shows
    reason: str


def kappa(truth: Integers, scores: Floats, patients: Integers) -> Resampled:
    """The kappa by which models are judged. Always giving the commonest label scores 0, as does any guess."""
    return Bootstrap(truth, scores, patients).kappa()


def share_ahead(first: Resampled, second: Resampled | None = None) -> float:
    """The share of resamples in which the first score is above the second, or above zero."""
    return float(np.mean((first - second if second else first).values[1:] > 1e-9))


def judge(truth: Integers, model: Floats, rules: Floats | None, patients: Integers, reports: str) -> Merit:
    """Judge a model by its scores on reports that it was not trained on, which `reports` describes."""
    fallback: Shows = "nothing" if rules is None else "rules"
    outcome = _SHOWS_NOTHING if rules is None else KEEPS_RULES
    if not can_score(truth):
        return Merit(
            fallback, f"The {reports} do not differ in their labels, so they show nothing. {outcome}"
        )
    ours = kappa(truth, model, patients)
    found = f"On {len(truth):,} {reports}, the model's kappa with the final labels is {ours.values[0]:.2f}"
    rival, earned = "the commonest label", share_ahead(ours) >= AHEAD_OF_COMMONEST
    if rules is not None:
        theirs = kappa(truth, rules, patients)
        found += f" and that of the rules is {theirs.values[0]:.2f}"
        ahead = share_ahead(ours, theirs) >= AHEAD_OF_RULES
        if earned or not ahead:
            rival, earned = "the rules", ahead
    if earned:
        return Merit("model", f"{found}. It beats {rival}, so readers see its suggestions.")
    return Merit(fallback, f"{found}. That does not show that it beats {rival}. {outcome}")
