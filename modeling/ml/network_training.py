"""Fitting a network, with class weights, averaged weights and early stopping."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from modeling.ml.arrays import Floats, Integers
from modeling.ml.calibration import calibrate
from modeling.ml.data import Progress, silent
from modeling.ml.dataset import UNLABELLED, Dataset, class_weights
from modeling.ml.network import Network, best_device
from modeling.ml.network_scorer import NetworkScorer
from modeling.ml.presets import NetworkPreset
from modeling.ml.scorers import log_prior
from modeling.ml.settings import Settings
from modeling.ml.vocabulary import PADDING, Encoded

BATCH_SIZE = 32
LEARNING_RATE = 1.5e-3
PATIENCE = 3
MIN_GAIN = 0.002  # in log loss
AVERAGING = 0.03  # the newest weights' share in the running average
MIN_STEPS = 20  # an epoch goes round a small training set until it has made this many updates
POOL_EPOCHS = 2
_BATCHES_SORTED_TOGETHER = 4
_BATCH_TOKENS = 32_768


class Trainer:
    """Holds a network in training, and the running average of its weights, which is what gets used."""

    def __init__(
        self, preset: NetworkPreset, data: Dataset, vectors: Floats, *, seed: int, weigh_classes: bool = True
    ) -> None:
        device = best_device()
        self.weigh_classes = weigh_classes
        self.random = np.random.default_rng(seed)
        self.network = Network(preset, data.tasks, vectors, seed, device)
        self.average = Network(preset, data.tasks, vectors, seed, device).requires_grad_(False)
        self.optimiser = torch.optim.Adam(self.network.parameters(), LEARNING_RATE, fused=True)
        self.steps = 0
        weights = self.study(data)
        priors = [
            log_prior(data.cases(task)) + np.log(weight)
            for task, weight in zip(data.tasks, weights, strict=True)
        ]
        with torch.no_grad():
            self.network.head_bias.copy_(self.network.tensor(np.concatenate(priors)))

    def study(self, data: Dataset) -> list[Floats]:
        """Train on these reports from now on. Gives each task's class weights."""
        cases = [data.cases(task) for task in data.tasks]
        weights = [class_weights(counts) if self.weigh_classes else np.ones(len(counts)) for counts in cases]
        self.data = data
        self.class_weights = [self.network.tensor(weight.astype(np.float32)) for weight in weights]
        return weights

    def epoch(self) -> None:
        goal = self.steps + MIN_STEPS
        while self.steps < goal:
            for batch in self._batches():
                self._step(batch)

    def _batches(self) -> Iterator[Integers]:
        """Random batches of similar lengths. A very long report is not padded against many short ones."""
        lengths = self.data.reports.lengths
        shuffled = self.random.permutation(len(lengths))
        batches = []
        for run in np.array_split(shuffled, math.ceil(len(shuffled) / BATCH_SIZE / _BATCHES_SORTED_TOGETHER)):
            ordered = run[np.argsort(lengths[run], kind="stable")]
            for batch in np.array_split(ordered, math.ceil(len(ordered) / BATCH_SIZE)):
                while len(batch) > 1 and len(batch) * lengths[batch[-1]] > _BATCH_TOKENS:
                    longest = max(1, _BATCH_TOKENS // lengths[batch[-1]])
                    batches.append(batch[-longest:])
                    batch = batch[:-longest]
                batches.append(batch)
        return (batches[i] for i in self.random.permutation(len(batches)))

    def _loss(self, logits: Tensor, targets: Tensor) -> Tensor:
        losses = [
            functional.cross_entropy(
                logits[:, columns], targets[:, i], weights, ignore_index=UNLABELLED, reduction="sum"
            )
            for i, (columns, weights) in enumerate(
                zip(self.network.columns.values(), self.class_weights, strict=True)
            )
        ]
        return torch.stack(losses).sum() / BATCH_SIZE

    def _step(self, batch: Integers) -> None:
        logits, penalty = self.network([self.data.reports.rows[report] for report in batch])
        (self._loss(logits, self.network.tensor(self.data.targets[batch])) + penalty).backward()
        self.optimiser.step()
        self.optimiser.zero_grad()
        self.steps += 1
        with torch.no_grad():
            for mean, newest in zip(self.average.parameters(), self.network.parameters(), strict=True):
                mean.lerp_(newest, max(AVERAGING, 1 / self.steps))


def _renumbered(data: Dataset, numbers: Integers) -> Dataset:
    rows = [numbers[row] for row in data.reports.rows]
    return replace(data, reports=Encoded(data.reports.documents, rows))


def _held_out_loss(network: Network, data: Dataset) -> float:
    """The loss after calibration, since overconfidence alone is no reason to stop."""
    reading = NetworkScorer(network).read(data.reports)
    losses = []
    for task in data.tasks:
        rows, truth = data.labelled(task)
        if len(rows):
            losses.append(calibrate(reading.logits(task)[rows], truth).loss)
    return float(np.mean(losses))


def fit_network(
    preset: NetworkPreset,
    data: Dataset,
    vectors: Floats,
    settings: Settings,
    *,
    stop: Dataset | int,
    seed: int,
    pool: Dataset | None = None,
    progress: Progress = silent,
) -> tuple[NetworkScorer, int]:
    """Train for `stop` epochs, or until the loss on `stop` no longer falls. Also gives the epochs kept.

    The network first learns `pool`, which holds reports that a machine has labelled.
    """
    # Only words that occur can learn, so the optimiser is spared the rest of the vocabulary.
    read = [each.reports.words for each in (data, stop, pool) if isinstance(each, Dataset)]
    used = np.unique(np.concatenate([[PADDING], *read]))
    numbers = np.zeros(len(vectors), np.int32)
    numbers[used] = np.arange(len(used))
    trainer = Trainer(
        preset, _renumbered(data, numbers), vectors[used], seed=seed, weigh_classes=settings.weigh_classes
    )
    network = trainer.average
    if pool:
        progress(0.0, f"Training {preset.title} on a machine's labels")
        trainer.study(_renumbered(pool, numbers))
        for _ in range(POOL_EPOCHS):
            trainer.epoch()
        trainer.study(_renumbered(data, numbers))

    if isinstance(stop, int):
        for epoch in range(stop):
            progress(epoch / stop, f"Training {preset.title}: epoch {epoch + 1}")
            trainer.epoch()
        kept = stop
    else:
        dev = _renumbered(stop, numbers)
        lowest, kept, best = math.inf, 0, {}
        for epoch in range(1, settings.max_epochs + 1):
            progress(1 - 0.88 ** (epoch - 1), f"Training {preset.title}: epoch {epoch}")
            trainer.epoch()
            loss = _held_out_loss(network, dev)
            if loss < lowest - MIN_GAIN:
                lowest, kept = loss, epoch
                best = {name: weight.clone() for name, weight in network.state_dict().items()}
            elif epoch - kept >= PATIENCE:
                break
        network.load_state_dict(best)

    embedding = torch.tensor(vectors, device=network.device)
    embedding[network.tensor(used)] = network.embedding
    network.embedding = nn.Parameter(embedding)
    return NetworkScorer(network), kept
