"""A user's word vectors: word2vec, GloVe or fastText text, or word2vec binary (.bin), gzipped or not."""

import gzip
import io
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from annotation.text import tokens
from modeling.ml.arrays import Floats
from modeling.ml.errors import ModelError
from modeling.ml.vocabulary import Vocabulary

_Entry = tuple[str, str, Sequence[str] | Floats]  # where it stands, the word, its numbers
MAX_WIDTH = 2000


def read_vectors(path: Path, vocabulary: Vocabulary) -> tuple[tuple[str, ...], Floats]:
    """The vectors of the vocabulary's words. Of spellings that differ only in case, the first counts."""
    found: dict[str, Floats] = {}
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as stream:
            binary = path.name.lower().removesuffix(".gz").endswith(".bin")
            for place, written, numbers in _binary(stream) if binary else _text(stream):
                word = written if tokens.TAG.fullmatch(written) else tokens.normalise(written)
                if word in vocabulary.numbers and word not in found:
                    found[word] = _vector(place, numbers)
    except (OSError, EOFError, zlib.error) as error:
        raise ModelError(f"{path.name} cannot be read. Check that it is there and complete.") from error
    except ModelError as error:
        raise ModelError(f"{path.name}: {error}") from error
    if len(found) < 2:
        raise ModelError(f"{path.name} has no vectors for the words of these reports.")
    return tuple(found), np.stack(list(found.values()))


def _vector(place: str, numbers: Sequence[str] | Floats) -> Floats:
    try:
        vector = np.array(numbers, np.float32)
    except ValueError:
        vector = np.array([np.nan])
    if not np.isfinite(vector).all():
        raise ModelError(f"{place} has a value that is not a number. Write numbers as 0.25 or -1e-3.")
    return vector


def _check_width(width: int) -> None:
    if not 2 <= width <= MAX_WIDTH:
        raise ModelError(f"each line needs a word and 2 to {MAX_WIDTH} numbers, with spaces between them.")


def _text(stream: io.BufferedIOBase) -> Iterator[_Entry]:
    width = 0
    lines = io.TextIOWrapper(stream, encoding="utf-8-sig", errors="replace")  # type: ignore[type-var]
    for number, line in enumerate(lines, 1):
        word, *numbers = line.split() or [""]
        if not numbers and not word:
            continue
        if not width:
            header = len(numbers) == 1 and word.isdecimal() and numbers[0].isdecimal()
            width = int(numbers[0]) if header else len(numbers)
            _check_width(width)
            if header:
                continue
        if len(numbers) == width:
            yield f"line {number}", word, numbers
        elif len(numbers) < width - 1 or not _odd_word(line, numbers, width):
            raise ModelError(f"line {number} has {len(numbers)} numbers, where {width} are expected.")


def _odd_word(line: str, numbers: list[str], width: int) -> bool:
    """Published files hold a few entries whose word is a space or contains one."""
    return line[0].isspace() if len(numbers) < width else not numbers[0][-1].isdecimal()


def _binary(stream: io.BufferedIOBase) -> Iterator[_Entry]:
    header = stream.readline(100).split()
    if len(header) != 2 or not all(part.isdigit() for part in header):
        raise ModelError("it is not in word2vec's binary format. For fastText, give the .vec file.")
    count, width = map(int, header)
    _check_width(width)
    for number in range(1, count + 1):
        word = bytearray()
        while (letter := stream.read(1)) not in (b" ", b""):
            word += letter
        content = stream.read(4 * width)
        if len(content) < 4 * width:
            raise ModelError(f"it ends at vector {number} of {count}.")
        if written := word.decode("utf-8", "replace").strip():
            yield f"vector {number}", written, np.frombuffer(content, "<f4")
