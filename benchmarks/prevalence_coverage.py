"""How often prevalence intervals cover the truth, on synthetic cohorts, and how wide they are.

    python -m benchmarks.prevalence_coverage [--samples 1000] [--seed 1]

Each cohort has 80,000 reports, with four correlated reports a patient. The 48 settings cross two
uncalibrated models (sensitivity and specificity of 80% and 97%, or 95% and 99.5%), four prevalences from
30% to 0.5%, two sample sizes, and three samples: random, enriched, and random among test patients. With
1,000 samples a coverage is good to about 0.7 points. A small sample holds too few of a good model's
mistakes to rule many out, so its interval errs wide.
"""

import argparse
from dataclasses import dataclass
from itertools import product
from statistics import NormalDist

import numpy as np

from annotation.stats.arrays import Floats, Ints
from annotation.stats.prevalence import Design, from_labels, prediction_powered

REPORTS = 80_000
# Sensitivity and specificity at a probability of one half.
MODELS = {"80/97": (0.80, 0.97), "95/99.5": (0.95, 0.995)}
# The codes or keywords that mark cases for an enriched batch.
MARKER = (0.70, 0.93)
TEST_SHARE = 0.15


@dataclass
class Cohort:
    labels: Floats
    predictions: Floats
    marked: Ints
    patients: Ints


def synthetic_cohort(random: np.random.Generator, prevalence: float, model: str) -> Cohort:
    """Four reports a patient. Their labels, and the model's errors on them, go together."""
    patients = np.arange(REPORTS) // 4

    def alike() -> Floats:
        return np.asarray(0.8 * random.normal(size=REPORTS)[patients] + 0.6 * random.normal(size=REPORTS))

    point = NormalDist().inv_cdf
    labels = alike() < point(prevalence)
    sensitivity, specificity = MODELS[model]
    scores = alike() + np.where(labels, point(sensitivity), -point(specificity))
    marked = random.random(REPORTS) < np.where(labels, MARKER[0], 1 - MARKER[1])
    # The probabilities are not calibrated, so their mean misleads as the count does.
    return Cohort(labels * 1.0, 1 / (1 + np.exp(-4 * scores)), marked * 1, patients)


def trial(random: np.random.Generator, cohort: Cohort, sampling: str, size: int, samples: int) -> list[float]:
    strata = cohort.marked if sampling == "enriched" else np.zeros(REPORTS, np.int64)
    members = [np.flatnonzero(strata == stratum) for stratum in np.unique(strata)]
    truth, frame_mean, rows = cohort.labels.mean(), cohort.predictions.mean(), []
    for _ in range(samples):
        if sampling == "test only":
            # What is left of a random batch once the model has learnt from its train and dev reports.
            in_test = random.choice(REPORTS // 4, int(TEST_SHARE * REPORTS / 4), replace=False)
            places = random.choice(4 * len(in_test), size, replace=False)
            drawn = [4 * in_test[places // 4] + places % 4]
        else:
            drawn = [random.choice(each, size // len(members), replace=False) for each in members]
        weights = [
            np.full(len(part), len(each) / len(part)) for part, each in zip(drawn, members, strict=True)
        ]
        sample = np.concatenate(drawn)
        design = Design(np.concatenate(weights), strata[sample], cohort.patients[sample])
        labels, predictions = cohort.labels[sample], cohort.predictions[sample]
        powered, alone = (
            prediction_powered(design, labels, predictions, frame_mean),
            from_labels(design, labels),
        )
        normal = 1.96 * np.linalg.norm(design.errors(labels - predictions))
        rows.append(
            [
                powered.low <= truth <= powered.high,
                alone.low <= truth <= alone.high,
                abs(frame_mean + design.shares @ (labels - predictions) - truth) <= normal,
                powered.high - powered.low,
                alone.high - alone.low,
                powered.value - truth,
            ]
        )
    return [float(mean) for mean in np.mean(rows, axis=0)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--samples", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    random = np.random.default_rng(options.seed)
    print("model    truth    raw sampling     n  covers (alone, normal)  width (alone) ratio    bias")
    for model, prevalence in product(MODELS, (0.3, 0.1, 0.02, 0.005)):
        cohort = synthetic_cohort(random, prevalence, model)
        for sampling, size in product(("random", "enriched", "test only"), (200, 1000)):
            covers, alone, normal, width, wide, bias = trial(random, cohort, sampling, size, options.samples)
            print(
                f"{model:8}{cohort.labels.mean():6.1%} {(cohort.predictions > 0.5).mean():6.1%} {sampling:9} "
                f"{size:4}  {covers:6.1%} ({alone:6.1%}, {normal:6.1%}) {width:6.2%} ({wide:6.2%}) "
                f"{width / wide:4.2f} {bias:+7.3%}",
                flush=True,
            )


if __name__ == "__main__":
    main()
