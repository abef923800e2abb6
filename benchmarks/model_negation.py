"""Whether a model that was given no phrases understands negation. The sentences are synthetic.

    python -m benchmarks.model_negation CORPORA/brain-mri

It trains on the corpus's train and dev reports, states each finding plainly, negates it in several ways, and
puts it beside a negation of something else. A copy of this file also runs in a checkout of release 1.0.
"""

import argparse
from pathlib import Path

from benchmarks.model_corpora import read_splits
from modeling.ml.model import Model
from modeling.ml.presets import MODEL_NAMES
from modeling.ml.settings import Settings
from modeling.ml.training import train

FINDINGS = [
    "acute infarct",
    "acute infarction",
    "acute infarct in the left basal ganglia",
    "acute infarction in the right middle cerebral artery territory",
    "acute lacunar infarct in the pons",
    "acute infarct with diffusion restriction",
]
# By kind: the label that is right, and the ways of putting a finding.
WORDINGS = {
    "Stated": ("1", ["{}.", "There is {}.", "Findings are consistent with {}.", "IMPRESSION: {}"]),
    "Negated": (
        "0",
        [
            "No {}.",
            "No evidence of {}.",
            "There is no {}.",
            "Negative for {}.",
            "Atrophy without {}.",
            "No hemorrhage, mass or {}.",
            "{} is not seen.",
            "{} has been ruled out.",
            "{}: none.",
            "The study does not show {}.",
        ],
    ),
    "Something else negated": (
        "1",
        [
            "No hemorrhage. {}.",
            "{}. No mass effect.",
            "{} without hemorrhage.",
            "No hemorrhage, but there is {}.",
            "{}, no midline shift.",
            "Hydrocephalus is not seen. {}.",
            "No hemorrhage. No mass. No hydrocephalus. {}.",
        ],
    ),
}


def sentence(wording: str, finding: str) -> str:
    opens = wording.startswith("{}") or ". {}" in wording
    return wording.format(finding.capitalize() if opens else finding)


def report(model: Model, *, verbose: bool = False) -> None:
    for kind, (right, wordings) in WORDINGS.items():
        texts = [sentence(wording, finding) for wording in wordings for finding in FINDINGS]
        labels = [next(iter(found.values())).label for found in model.predict(texts)]
        wrong = [text for text, label in zip(texts, labels, strict=True) if label != right]
        print(
            f"{kind}: {len(texts) - len(wrong)} of {len(texts)} right", *wrong if verbose else (), sep="\n  "
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--model", default="auto", choices=MODEL_NAMES)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--verbose", action="store_true", help="list the sentences that it gets wrong")
    arguments = parser.parse_args()
    splits = read_splits(arguments.corpus)
    settings = Settings(model=arguments.model, seed=arguments.seed, baselines=())
    report(train(splits.tasks, splits.train, splits.dev, settings=settings), verbose=arguments.verbose)


if __name__ == "__main__":
    main()
