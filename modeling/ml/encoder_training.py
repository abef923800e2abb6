"""Fitting a pretrained encoder: a linear head on its features, after fine-tuning it or not."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
import torch
from sklearn.linear_model import LogisticRegression
from torch import nn
from torch.nn import functional

from modeling.ml.arrays import Floats, Integers
from modeling.ml.calibration import calibrate
from modeling.ml.data import Progress, Task
from modeling.ml.dataset import UNLABELLED, Dataset, class_weights
from modeling.ml.encoder import Encoder, batches, pool
from modeling.ml.encoder_scorer import EncoderScorer, columns_of
from modeling.ml.estimators import UNSEEN_LOGIT
from modeling.ml.linear import LinearHead
from modeling.ml.settings import MIN_DEV_CASES, Settings

STRENGTHS = (0.01, 0.001, 0.1)  # of the head's regression; without dev reports, the first
EPOCHS = 3
MIN_STEPS = 150  # a small training set gets more epochs
BATCH_SIZE = 32
LEARNING_RATE = 4e-5  # for a width of 768; a narrower encoder takes larger steps
HEAD_LEARNING_RATE = 1e-3
WARM_UP = 0.1
_BATCHES_SORTED_TOGETHER = 4
_REPORTS_BETWEEN_NEWS = 128


def fit_head(
    encoder: Encoder, data: Dataset, dev: Dataset | None, settings: Settings, progress: Progress
) -> EncoderScorer:
    features = _features(encoder, data.joined(dev) if dev else data, progress)
    centre, spread = features[: len(data)].mean(axis=0), features[: len(data)].std(axis=0) + 1e-3
    train, held_out = np.split((features - centre) / spread, [len(data)])
    heads = [_best_head(task, train, data, held_out, dev, settings) for task in data.tasks]
    weights = np.hstack([head.weights for head in heads]) / spread[:, None]
    head = LinearHead(weights, np.concatenate([head.bias for head in heads]))
    return EncoderScorer(encoder, data.tasks, head, centre)


def _features(encoder: Encoder, data: Dataset, progress: Progress) -> Floats:
    texts, parts = [document.text for document in data.reports.documents], []
    for start in range(0, len(texts), _REPORTS_BETWEEN_NEWS):
        progress(start / len(texts), f"The encoder has read {start:,} of {len(texts):,} reports")
        parts.append(encoder.features(texts[start : start + _REPORTS_BETWEEN_NEWS]))
    return np.concatenate(parts)


def _class_weights(data: Dataset, task: Task, settings: Settings) -> Floats:
    return class_weights(data.cases(task)) if settings.weigh_classes else np.ones(len(task.labels))


def _best_head(
    task: Task, train: Floats, data: Dataset, held_out: Floats, dev: Dataset | None, settings: Settings
) -> LinearHead:
    rows, truth = data.labelled(task)
    weights = _class_weights(data, task, settings)[truth]
    heads = (_regression(train[rows], truth, weights, len(task.labels), strength) for strength in STRENGTHS)
    if not dev or dev.cases(task).sum() < MIN_DEV_CASES:
        return next(heads)
    dev_rows, dev_truth = dev.labelled(task)
    return min(heads, key=lambda h: calibrate(held_out[dev_rows] @ h.weights + h.bias, dev_truth).loss)


def _regression(
    features: Floats, truth: Integers, weights: Floats, labels: int, strength: float
) -> LinearHead:
    head = LinearHead(np.zeros((features.shape[1], labels), np.float32), np.full(labels, UNSEEN_LOGIT))
    seen = np.unique(truth)
    head.bias[seen] = 0
    if len(seen) > 1:
        model = LogisticRegression(C=strength, max_iter=1000).fit(features, truth, weights)
        # With two labels it gives one row, which is the difference between them.
        sides = np.array([-0.5, 0.5]) if len(seen) == 2 else 1
        head.weights[:, seen], head.bias[seen] = model.coef_.T * sides, model.intercept_ * sides
    return head


def fine_tune(encoder: Encoder, data: Dataset, settings: Settings, progress: Progress) -> None:
    """Train the encoder itself, in place, for a set number of epochs.

    The head that it is trained through has only seen features under dropout, so it is not kept.
    """
    network, device, columns = encoder.network, encoder.device, columns_of(data.tasks)
    pieces = [encoder.split(document.text) for document in data.reports.documents]
    lengths = np.array([len(each.ids) + 2 for each in pieces])
    per_epoch = math.ceil(len(data) / BATCH_SIZE)
    epochs = min(max(EPOCHS, math.ceil(MIN_STEPS / per_epoch)), settings.max_epochs)
    steps = epochs * per_epoch
    targets = torch.tensor(data.targets, device=device)
    weights = [
        torch.tensor(_class_weights(data, task, settings), dtype=torch.float32, device=device)
        for task in data.tasks
    ]
    sample = [document.text for document in data.reports.documents[:BATCH_SIZE]]
    centre = torch.tensor(encoder.features(sample).mean(axis=0), device=device)

    with torch.random.fork_rng():
        torch.manual_seed(settings.seed)
        head = nn.Linear(2 * encoder.width, sum(len(task.labels) for task in data.tasks), device=device)
        # Word vectors stay as they are: they are a large part of the weights, and most would seldom be met.
        network.train().requires_grad_(True).get_input_embeddings().requires_grad_(False)
        tuned = [weight for weight in network.parameters() if weight.requires_grad]
        groups: list[dict[str, Any]] = [
            {"params": tuned},
            {"params": head.parameters(), "lr": HEAD_LEARNING_RATE},
        ]
        optimiser = torch.optim.AdamW(groups, LEARNING_RATE * min(768 / encoder.width, 3), fused=True)
        schedule = torch.optim.lr_scheduler.LambdaLR(
            optimiser, lambda step: min((step + 1) / (WARM_UP * steps), (1 - step / steps) / (1 - WARM_UP), 1)
        )
        for step, batch in enumerate(_shuffled(lengths, epochs, settings.seed)):
            progress(step / steps, f"Fine-tuning the encoder: epoch {step // per_epoch + 1} of {epochs}")
            for places in batches(lengths[batch].tolist()):
                rows = batch[places].tolist()
                features = torch.stack([pool(each) for each in encoder.states([pieces[i] for i in rows])])
                logits = head(features - centre)
                losses = [
                    functional.cross_entropy(
                        logits[:, own], targets[rows, i], weights[i], ignore_index=UNLABELLED, reduction="sum"
                    )
                    for i, own in enumerate(columns.values())
                ]
                (torch.stack(losses).sum() / BATCH_SIZE).backward()
            nn.utils.clip_grad_norm_([*tuned, *head.parameters()], 1.0)
            optimiser.step()
            optimiser.zero_grad()
            schedule.step()
    encoder.freeze()


def _shuffled(lengths: Integers, epochs: int, seed: int) -> Iterator[Integers]:
    """Random batches of similar lengths, so that little of the work is padding."""
    random, together = np.random.default_rng(seed), BATCH_SIZE * _BATCHES_SORTED_TOGETHER
    for _ in range(epochs):
        found = []
        for run in np.split(random.permutation(len(lengths)), range(together, len(lengths), together)):
            ordered = run[np.argsort(lengths[run], kind="stable")]
            found += np.split(ordered, range(BATCH_SIZE, len(ordered), BATCH_SIZE))
        yield from (found[i] for i in random.permutation(len(found)))
