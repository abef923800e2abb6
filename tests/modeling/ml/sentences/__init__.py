"""Synthetic, model-labelled sentences, one on each line after its answer."""

from pathlib import Path


def cases(name):
    lines = Path(__file__).with_name(f"{name}.txt").read_text(encoding="utf-8").splitlines()
    pairs = (line.split(" | ", 1) for line in lines if line and not line.startswith("#"))
    return [(answer, text.replace("\\n", "\n")) for answer, text in pairs]
