"""An optional token-classification model from Hugging Face, by hub name or folder."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from itertools import accumulate, groupby
from typing import Any

from deid import kinds as k
from deid.detectors.clinical import is_clinical_term
from deid.detectors.proper_names import is_joined
from deid.document import Document, Find
from deid.lexicon import cues
from deid.spans import TYPES

WINDOWS_AT_ONCE = 8
# The label names of the common general and clinical models. Any other label is removed as OTHER.
_LABELS: dict[str, str | None] = {
    **{name: name for name in TYPES},
    **dict.fromkeys(("O", "MISC", "TIME", "PROFESSION"), None),
    **dict.fromkeys(("PER", "PERSON"), "NAME"),
    **dict.fromkeys(("HCW", "STAFF", "DOCTOR"), "PROVIDER"),
    **dict.fromkeys(("LOC", "LOCATION", "GPE", "CITY", "STREET", "ZIP"), "ADDRESS"),
    **dict.fromkeys(("STATE", "COUNTRY"), "REGION"),
    **dict.fromkeys(("ORG", "PATORG", "VENDOR"), "ORGANIZATION"),
    **dict.fromkeys(("IDNUM", "MEDICALRECORD"), "ID"),
    "HOSP": "HOSPITAL",
}
_UNTRAINED = "The transformer {} is not trained to tag words. Choose one that is."
_NUMBERS = ("AGE", "DATE", "ID", "PHONE", "EMAIL", "URL")
_NO_PART_OF_NAME = k.TITLE | k.CREDENTIAL | k.FUNCTION | k.HARMLESS | k.KIN | k.STAFF
_CLINICAL = k.MEDICAL | k.ABBREVIATION | k.SERVICE | k.EPONYM | k.LETTER | k.DIGITS | k.FACILITY | k.UNIT
_PLAIN = _CLINICAL | k.CUE | k.FIELD | k.ID_LABEL
# A fast tokenizer refuses to be used by two threads at once.
_lock = threading.Lock()


class TransformerError(ValueError):
    """The model cannot be used. The message is a sentence for the user."""


@contextmanager
def _loading(name: str) -> Iterator[None]:
    try:
        yield
    except ImportError:
        raise TransformerError(
            'A transformer needs its extra: pip install "overread[transformers]".'
        ) from None
    except (OSError, ValueError) as error:
        raise TransformerError(
            f"The transformer {name} could not be loaded. Give the hub name or the folder of a "
            "token-classification model with safetensors weights."
        ) from error


def check_transformer(name: str) -> None:
    """Refuse a mistyped name or the wrong kind of model. Only its configuration is read, which is quick."""
    with _loading(name):
        from transformers import AutoConfig

        architectures = AutoConfig.from_pretrained(name, trust_remote_code=False).architectures or ()
    if not any(each.endswith("ForTokenClassification") for each in architectures):
        raise TransformerError(_UNTRAINED.format(name))


@lru_cache(maxsize=1)
def load_transformer(name: str) -> tuple[Any, Any]:
    with _loading(name):
        from transformers import AutoModelForTokenClassification, AutoTokenizer

        tokenizer = AutoTokenizer.from_pretrained(name)
        model, loading = AutoModelForTokenClassification.from_pretrained(
            name, use_safetensors=True, output_loading_info=True
        )
    if loading["missing_keys"]:
        raise TransformerError(_UNTRAINED.format(name))
    return tokenizer, model.eval()


def find_with_transformer(doc: Document, name: str) -> Iterator[Find]:
    """What the model tags. Names and places are doubtful, so the filter judges them."""
    types: dict[int, str] = {}
    for start, end, label in _tagged_pieces(doc.text, name):
        if type := _LABELS.get(label.upper().rpartition("-")[2], "OTHER"):
            for i in doc.covered(start, end):
                types.setdefault(i, type)
    sentence = list(accumulate(doc.opens_sentence(i) and not is_joined(doc, i) for i in range(doc.count)))
    for (type, _), run in groupby(range(doc.count), key=lambda i: (types.get(i), sentence[i])):
        words = list(run)
        named = [i for i in words if not doc.has(i, _NO_PART_OF_NAME)]
        if type in _NUMBERS:
            if type != "AGE" or not all(_is_young(doc.keys[i]) for i in words):
                yield doc.find(words[0], words[-1], type)
        elif type and named and not _is_clinical(doc, named, type):
            yield doc.find(named[0], named[-1], type, doubtful=True)


def _is_young(key: str) -> bool:
    """Whether a tagged age is too low to identify anyone. Clinical models tag every age."""
    return key.isdecimal() and len(key) < 3 and int(key) < 90


def _is_clinical(doc: Document, words: list[int], type: str) -> bool:
    """Whether a tagged name is an eponym, a drug or a department, which general models take for names."""
    first, last = words[0], words[-1]
    is_named_part = doc.keys[last - 1] == "of" and is_clinical_term(doc, last, last)  # "Circle of Willis"
    if is_named_part or is_clinical_term(doc, first, last):
        return True
    if type in ("ADDRESS", "REGION") and doc.has(first, k.TOWN) and doc.has(first - 1, k.PLACING):
        return False
    return all(
        doc.keys[i] in cues("bare_eponyms") or (doc.has(i, _PLAIN) and not doc.has(i, k.FREQUENT))
        for i in words
    )


def _tagged_pieces(text: str, name: str) -> list[tuple[int, int, str]]:
    """Each word piece's label, from windows that overlap so that none is read only at an edge."""
    with _lock:
        tokenizer, model = load_transformer(name)
        import torch

        length = min(tokenizer.model_max_length, 512)
        windows = tokenizer(
            text,
            max_length=length,
            stride=length // 4,
            truncation=True,
            padding=True,
            return_overflowing_tokens=True,
            return_offsets_mapping=True,
            return_tensors="pt",
        )
    pieces = []
    for first in range(0, len(windows["input_ids"]), WINDOWS_AT_ONCE):
        batch = slice(first, first + WINDOWS_AT_ONCE)
        with torch.inference_mode():
            logits = model(
                windows["input_ids"][batch], attention_mask=windows["attention_mask"][batch]
            ).logits
        offsets = windows["offset_mapping"][batch].flatten(0, 1).tolist()
        labels = logits.argmax(-1).flatten().tolist()
        pieces += [
            (start, end, model.config.id2label[label])
            for (start, end), label in zip(offsets, labels, strict=True)
            if start < end
        ]
    return pieces
