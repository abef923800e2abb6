"""Word vectors: learnt by word2vec, read from the user's file, or random."""

import io
import json
import math
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from modeling.ml import archive
from modeling.ml.arrays import Floats
from modeling.ml.corpus import SKETCH_SIZE, Corpus
from modeling.ml.data import Progress, silent
from modeling.ml.vector_files import read_vectors
from modeling.ml.vocabulary import RESERVED, Vocabulary

REUSE_OVERLAP = 0.9
WINDOW = 5
SPREAD = 0.1  # the standard deviation that every kind of vector starts with
PARALLEL_TOKENS = 1_000_000
STEP_TOKENS = 250_000  # for each worker
_ONE_PASS_TOKENS = 10_000_000
_MAX_PASSES = 10
_RATES = (0.05, 0.0005)  # the learning rate at the start and at the end


@dataclass(frozen=True, repr=False, eq=False)
class Embeddings:
    method: str
    words: tuple[str, ...]
    vectors: Floats
    seed: int = 0
    sketch: tuple[int, ...] = ()  # of the corpus that they were learnt from

    @property
    def width(self) -> int:
        return int(self.vectors.shape[1])

    def suit(self, corpus: Corpus, method: str, width: int, seed: int) -> bool:
        """Whether learning again would change little: the same recipe, and nine texts in ten the same."""
        if (self.method, self.width, self.seed) != (method, width, seed):
            return False
        then, now = set(self.sketch), set(corpus.sketch)
        sample = sorted(then | now)[:SKETCH_SIZE]
        return len((then & now).intersection(sample)) >= REUSE_OVERLAP * len(sample)

    def matrix(self, vocabulary: Vocabulary, seed: int) -> Floats:
        """A row for each word of the vocabulary. Words without a vector get a random one."""
        matrix = np.random.default_rng(seed).uniform(-1, 1, (len(vocabulary), self.width)).astype(np.float32)
        matrix *= SPREAD * 3**0.5
        found = [row for row, word in enumerate(self.words) if word in vocabulary.numbers]
        if len(found) > 1:
            # Centring removes the direction that all word2vec vectors share, which tells no words apart.
            vectors = self.vectors[found] - self.vectors[found].mean(axis=0)
            numbers = [vocabulary.numbers[self.words[row]] for row in found]
            matrix[numbers] = vectors * SPREAD / max(float(vectors.std()), 1e-12)
        matrix[: len(RESERVED)] = 0
        return matrix

    def to_bytes(self) -> bytes:
        recipe = {"method": self.method, "words": self.words, "seed": self.seed, "sketch": self.sketch}
        return archive.pack(
            "embeddings",
            {
                "embeddings.json": archive.dump_json(recipe),
                "vectors.safetensors": archive.dump_arrays({"vectors": self.vectors}),
            },
        )

    @classmethod
    def from_bytes(cls, content: bytes) -> Self:
        with archive.unpack("embeddings", io.BytesIO(content)) as members:
            recipe = json.loads(members["embeddings.json"])
            vectors = archive.load_arrays(members["vectors.safetensors"])["vectors"]
            return cls(
                recipe["method"], tuple(recipe["words"]), vectors, recipe["seed"], tuple(recipe["sketch"])
            )


def random_embeddings(width: int) -> Embeddings:
    return Embeddings("random", (), np.empty((0, width), np.float32))


def passes_over(tokens: int) -> int:
    """The number of word2vec epochs: many for a small corpus and few for a large one."""
    return min(_MAX_PASSES, max(1, round(math.sqrt(_ONE_PASS_TOKENS / max(tokens, 1)))))


def word2vec(
    corpus: Corpus, method: str, width: int, seed: int, progress: Progress = silent, *, passes: int = 0
) -> Embeddings:
    """Learn vectors in steps, so that progress is reported, and a job can be cancelled, every few seconds."""
    import torch
    from gensim.models import Word2Vec

    if len(corpus.counts) < 2:
        return random_embeddings(width)
    passes = passes or passes_over(corpus.tokens)
    # Several workers update in an order that differs from run to run, so only a long wait is worth them.
    workers = torch.get_num_threads() if corpus.tokens >= PARALLEL_TOKENS else 1
    model = Word2Vec(
        vector_size=width,
        sg=method == "skipgram",
        window=WINDOW,
        alpha=_RATES[0],
        min_count=1,
        workers=workers,
        seed=seed,
    )
    model.build_vocab_from_freq(corpus.counts)
    done, total = 0, passes * corpus.tokens
    for number in range(1, passes + 1):
        for sentences, tokens in _steps(corpus, workers * STEP_TOKENS):
            progress(
                done / total, f"Learning word vectors: pass {number} of {passes}, {done / total:.0%} done"
            )
            start, end = np.interp([done, done + tokens], [0, total], _RATES)
            model.train(sentences, total_words=tokens, epochs=1, start_alpha=start, end_alpha=end)
            done += tokens
    return Embeddings(method, tuple(model.wv.index_to_key), model.wv.vectors, seed, corpus.sketch)


def _steps(corpus: Corpus, size: int) -> Iterator[tuple[list[list[str]], int]]:
    """The corpus's sentences in runs of about `size` tokens, each with its count of tokens."""
    sentences, tokens = [], 0
    for sentence in corpus:
        sentences.append(sentence)
        tokens += len(sentence)
        if tokens >= size:
            yield sentences, tokens
            sentences, tokens = [], 0
    if sentences:
        yield sentences, tokens


def obtain(
    corpus: Corpus,
    method: str,
    width: int,
    *,
    seed: int,
    path: str | None = None,
    earlier: Embeddings | None = None,
    progress: Progress = silent,
) -> Embeddings:
    if method == "random":
        return random_embeddings(width)
    if path:
        words, vectors = read_vectors(Path(path), corpus.vocabulary)
        return Embeddings("file", words, vectors)
    if earlier and earlier.suit(corpus, method, width, seed):
        return earlier
    return word2vec(corpus, method, width, seed, progress)
