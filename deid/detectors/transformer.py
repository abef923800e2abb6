"""An optional token-classification model from Hugging Face, by hub name or folder."""

import threading
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby
from typing import Any

from deid import kinds as k
from deid.detectors.clinical import is_clinical_term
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
# A fast tokenizer refuses to be used by two threads at once.
_lock = threading.Lock()


class TransformerError(ValueError):
    """The model cannot be used. The message is a sentence for the user."""


@lru_cache(maxsize=1)
def load_transformer(name: str) -> tuple[Any, Any]:
    try:
        from transformers import AutoModelForTokenClassification, AutoTokenizer
    except ImportError:
        raise TransformerError(
            'A transformer needs its extra: pip install "overread[transformers]".'
        ) from None
    try:
        tokenizer = AutoTokenizer.from_pretrained(name)
        model, loading = AutoModelForTokenClassification.from_pretrained(
            name, use_safetensors=True, output_loading_info=True
        )
    except (OSError, ValueError) as error:
        raise TransformerError(
            f"The transformer {name} could not be loaded. Give the hub name or the folder of a "
            "token-classification model with safetensors weights."
        ) from error
    if loading["missing_keys"]:
        raise TransformerError(f"The transformer {name} is not trained to tag words. Choose one that is.")
    return tokenizer, model.eval()


def find_with_transformer(doc: Document, name: str) -> Iterator[Find]:
    types: dict[int, str] = {}
    for start, end, label in _tagged_pieces(doc.text, name):
        if type := _LABELS.get(label.upper().rpartition("-")[2], "OTHER"):
            for i in doc.covered(start, end):
                types.setdefault(i, type)
    for type, run in groupby(range(doc.count), key=types.get):
        words = [i for i in run if not doc.has(i, k.TITLE | k.CREDENTIAL)]
        if type and words and not _must_stay(doc, words, type):
            yield doc.find(words[0], words[-1], type)


def _must_stay(doc: Document, words: list[int], type: str) -> bool:
    """General models take eponyms, drugs and departments for names, and clinical ones take any age."""
    if type == "AGE":
        return all(doc.keys[i].isdecimal() and len(doc.keys[i]) < 3 and int(doc.keys[i]) < 90 for i in words)
    if type in ("DATE", "ID", "PHONE"):
        return False
    clinical = (
        k.MEDICAL | k.ABBREVIATION | k.SERVICE | k.HARMLESS | k.EPONYM | k.FUNCTION | k.LETTER | k.DIGITS
    )
    is_clinical = all(
        doc.keys[i] in cues("bare_eponyms")
        or (doc.has(i, clinical | k.FACILITY) and not doc.has(i, k.FREQUENT))
        for i in words
    )
    return is_clinical or is_clinical_term(doc, words[0], words[-1])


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
