"""A release's zip: its data by split, the documents that explain it, and their checksums."""

import hashlib
import json
import tempfile
import zipfile
from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import asdict, replace
from datetime import datetime
from itertools import chain
from typing import IO, Any

from annotation.core.chunks import chunked
from annotation.formats.record import SPLITS
from annotation.questions import Question
from annotation.writers.card import card, front_matter
from annotation.writers.codebook import codebook_of_questions
from annotation.writers.delimited import write_csv
from annotation.writers.flatten import flatten
from annotation.writers.json_lines import encode_lines
from annotation.writers.markdown import plain, quoted
from annotation.writers.release_facts import Counts, Facts
from annotation.writers.shapes import Line, blocks


class Spool:
    """Holds the lines on disk until everything that is to be said about them is known."""

    def __init__(self, stack: ExitStack, questions: Mapping[str, Question]) -> None:
        self.counts = Counts(questions)
        self._files = {split: stack.enter_context(tempfile.TemporaryFile()) for split in SPLITS}  # noqa: SIM115
        self._readers: dict[str, str] = {}

    def add(self, lines: Sequence[Line]) -> None:
        for line in lines:
            self.counts.add(line)
            # A release leaves the team, so its readers are numbered and not named.
            for reading in line.get("annotations", ()):
                number = f"reader-{len(self._readers) + 1}"
                reading["annotator"] = self._readers.setdefault(reading["annotator"], number)
        for split, file in self._files.items():
            file.write(encode_lines(line for line in lines if line["split"] == split))

    def read(self, split: str) -> IO[bytes]:
        self._files[split].seek(0)
        return self._files[split]


def write_archive(file: IO[bytes], spool: Spool, facts: Facts) -> list[dict[str, Any]]:
    """Write a release's zip, and return the name, size and checksum of each file in it."""
    listed: list[dict[str, Any]] = []
    moment = datetime.fromisoformat(facts.frozen_at).timetuple()[:6]

    with zipfile.ZipFile(file, "w") as archive:

        def add(name: str, chunks: Iterable[bytes]) -> None:
            member = zipfile.ZipInfo(f"{facts.stem}/{name}", moment)
            member.compress_type, member.external_attr = zipfile.ZIP_DEFLATED, 0o100644 << 16
            digest = hashlib.sha256()
            with archive.open(member, "w", force_zip64=True) as stream:
                for chunk in chunks:
                    stream.write(chunk)
                    digest.update(chunk)
            listed.append({"name": name, "size": member.file_size, "sha256": digest.hexdigest()})

        add("README.md", [f"{front_matter(facts)}\n{card(facts)}".encode()])
        # A loader takes an empty file for a damaged one.
        splits = [split for split in SPLITS if spool.counts.reports[split]]
        for split in splits:
            add(f"data/{split}.jsonl", blocks(spool.read(split)))
        lines = map(json.loads, chain.from_iterable(map(spool.read, splits)))
        bare = replace(facts.contents, text=False, answers=False)
        add("labels.csv", write_csv(flatten(chunked(lines), facts.questions, bare)))
        add("codebook.csv", write_csv(codebook_of_questions(bare.asked(facts.questions))))
        add("scheme.toml", [_scheme(facts).encode()])
        add("guideline.md", [_guideline(facts).encode()])
        add("agreement.json", [_json({"tasks": facts.agreement})])
        told_elsewhere = ("tasks", "guideline", "agreement")
        add("release.json", [_json({k: v for k, v in asdict(facts).items() if k not in told_elsewhere})])
        add("SHA256SUMS", [f"{entry['sha256']}  {entry['name']}\n".encode() for entry in listed])
    return listed


def _json(document: object) -> bytes:
    return f"{json.dumps(document, ensure_ascii=False, allow_nan=False, indent=2)}\n".encode()


def _scheme(facts: Facts) -> str:
    """A scheme file, from which another study can be created."""
    return "\n".join(
        "[[tasks]]\n" + "".join(f"{name} = {_toml(value)}\n" for name, value in task.items() if value != [])
        for task in facts.tasks
    )


def _toml(value: object) -> str:
    if isinstance(value, dict):
        # A label's phrases are the lead's rules, and no part of what the label means.
        pairs = (f"{name} = {_toml(each)}" for name, each in value.items() if name != "phrases")
        return f"{{ {', '.join(pairs)} }}"
    if isinstance(value, list) and value and isinstance(value[0], dict):
        return "[\n" + "".join(f"  {_toml(each)},\n" for each in value) + "]"
    return quoted(value)


def _guideline(facts: Facts) -> str:
    if facts.guideline is None:
        return "# Guideline\n\nThis study had no written guideline.\n"
    parts = [f"# Guideline, version {facts.guideline['version']}", facts.guideline["general"]]
    for task in facts.tasks:
        if advice := facts.guideline["by_task"].get(task["key"]):
            parts += [f"## {plain(task['title'])}", advice]
    return "\n\n".join(filter(None, parts)) + "\n"
