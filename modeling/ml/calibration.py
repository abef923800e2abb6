"""Temperature scaling, which changes a model's confidence and never its label."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize_scalar

from modeling.ml.arrays import Floats, Integers, log_softmax

_LOG_SCALES = (-5.0, 5.0)


@dataclass(frozen=True)
class Calibration:
    scale: float
    loss: float  # the mean log loss after scaling


def calibrate(logits: Floats, truth: Integers) -> Calibration:
    """Fit Platt scaling. Its softened targets keep a few correct cases from making the model certain."""
    labels = logits.shape[1]
    doubt = 1 / (np.bincount(truth, minlength=labels)[truth] + 2)
    targets = np.where(np.eye(labels, dtype=bool)[truth], 1 - doubt[:, None], doubt[:, None] / (labels - 1))

    def loss(log_scale: float) -> float:
        return float(-(targets * log_softmax(logits * np.exp(log_scale))).sum() / len(truth))

    scale = float(np.exp(minimize_scalar(loss, bounds=_LOG_SCALES, options={"xatol": 1e-3}).x))
    return Calibration(scale, float(-log_softmax(logits * scale)[np.arange(len(truth)), truth].mean()))
