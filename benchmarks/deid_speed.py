"""Words per CPU-second and peak memory, beside Presidio, and how time grows on text built to be slow.

    python -m benchmarks.deid_speed DATA [--presidio PYTHON]

DATA is the folder of public corpora. PYTHON is the interpreter of a separate environment that holds
presidio-analyzer, with its default recognisers, and spaCy's en_core_web_lg. A fresh process reads each
corpus once, after loading. --growth times clinical notes and 30 repetitive texts at 50,000 and 500,000
characters.
"""

import argparse
import json
import resource
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

import deid
from benchmarks.deid_accuracy import summary
from benchmarks.deid_corpora import labelled_texts
from deid.scoring import Score

Finder = Callable[[str], list[tuple[int, int, str]]]
SIZE_LIMIT = 500_000
AWKWARD = [
    *("a", "A ", "1", "1 ", "1-", "1/", "1.", "a.", "a@", "a'", " ", "\n", "[", "é\u0301", "www.", "a.com"),
    *("Dr. ", "J. ", "Smith ", "John Smith, ", "Hospital ", "St. Mary ", "12 Elm St ", "May 1 ", "MRN 1234 "),
    *("[NAME] ", "at Zorp ", "Name: ", "of the ", "A1-"),
]


def texts_of(data: Path, corpus: str) -> list[str]:
    return [text for text, _ in labelled_texts(data, corpus)]


def overread() -> Finder:
    return lambda text: [(each.start, each.end, each.type) for each in deid.deidentify(text).replacements]


def presidio() -> Finder:
    import tldextract

    # Its e-mail recogniser would otherwise fetch a suffix list.
    tldextract.extract = tldextract.TLDExtract(suffix_list_urls=(), cache_dir=None)
    from presidio_analyzer import AnalyzerEngine

    engine = AnalyzerEngine()
    return lambda text: [(each.start, each.end, each.entity_type) for each in engine.analyze(text, "en")]


def measure(tool: str, texts: list[str]) -> dict[str, object]:
    find = {"overread": overread, "presidio": presidio}[tool]()
    find("Dr. Quell saw Zorbin on 3/4/2021.")
    loaded = time.process_time()
    spans = [find(text) for text in texts]
    seconds = time.process_time() - loaded
    return {
        "words_per_second": sum(len(text.split()) for text in texts) / seconds,
        "load_seconds": loaded,
        "peak_mb": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024,
        "spans": spans,
    }


def in_fresh_process(python: str, tool: str, data: Path, corpus: str) -> dict:
    command = [python, "-m", "benchmarks.deid_speed", str(data), "--measure", tool, corpus]
    return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


def compare(data: Path, presidio_python: str | None) -> None:
    for corpus in ("mtsamples", "brain-mri", "meddeid", "asq-phi"):
        ours = in_fresh_process(sys.executable, "overread", data, corpus)
        runs = {"overread": ours}
        if presidio_python:
            runs["presidio"] = in_fresh_process(presidio_python, "presidio", data, corpus)
        for tool, run in runs.items():
            score = Score()
            for (text, gold), found in zip(labelled_texts(data, corpus), run["spans"], strict=True):
                score.add(text, [deid.Span(*span) for span in gold], [deid.Span(*span) for span in found])
            print(
                f"{corpus:10} {tool:9} {run['words_per_second']:9,.0f} words per CPU-second "
                f"(ours is {ours['words_per_second'] / run['words_per_second']:.0f} times), "
                f"{run['peak_mb']:.0f} MB, loads in {run['load_seconds']:.1f} s; {summary(score)}",
                flush=True,
            )


def growth(data: Path) -> None:
    """Linear time takes ten times as long on ten times the text."""
    find = overread()
    find("Dr. Quell saw Zorbin.")
    samples = {"clinical notes": "\n".join(texts_of(data, "mtsamples"))} | {
        repr(unit): unit for unit in AWKWARD
    }
    for name, unit in samples.items():
        seconds = []
        for size in (SIZE_LIMIT // 10, SIZE_LIMIT):
            text = (unit * (size // len(unit) + 1))[:size]
            started = time.process_time()
            find(text)
            seconds.append(time.process_time() - started)
        ratio = seconds[1] / seconds[0]
        print(
            f"{name:16} {seconds[1]:6.2f} s at the size limit, {ratio:4.1f} times a tenth of it", flush=True
        )
    print(f"Peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--presidio", metavar="PYTHON")
    parser.add_argument("--growth", action="store_true", help="measure growth with length instead")
    parser.add_argument("--measure", nargs=2, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.measure:
        tool, corpus = arguments.measure
        print(json.dumps(measure(tool, texts_of(arguments.data, corpus))))
    elif arguments.growth:
        growth(arguments.data)
    else:
        compare(arguments.data, arguments.presidio)
