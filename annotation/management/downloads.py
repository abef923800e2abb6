"""What the commands that write a corpus have in common."""

import argparse
import io
import os
import sys
from collections.abc import Iterable
from pathlib import Path

from django.core.management.base import OutputWrapper

from annotation.core.atomic_files import atomic_write
from annotation.core.errors import Invalid
from annotation.management.filtering import add_filter_options


def add_corpus_options(parser: argparse.ArgumentParser, *, answers_by_default: str) -> None:
    scope = parser.add_mutually_exclusive_group()
    scope.add_argument("--all", action="store_true", help="reports without a final label too")
    scope.add_argument("--complete", action="store_true", help="only reports with every task's final label")
    parser.add_argument("--no-text", dest="text", action="store_false", help="ids and labels alone")
    parser.add_argument(
        "--answers",
        action=argparse.BooleanOptionalAction,
        help=f"every reader's answers (default: {answers_by_default})",
    )
    parser.add_argument("--text-answers", action="store_true", help="add the answers to text questions")
    parser.add_argument(
        "--metadata",
        action="append",
        metavar="NAME",
        help="add a metadata column, year or icd_codes; may be repeated",
    )
    add_filter_options(parser)


def save(chunks: Iterable[bytes], path: Path) -> None:
    """Write a download to a file atomically, readable only by its owner."""
    try:
        if path.exists() and not path.is_file():
            # A pipe or a device must be written to, not replaced.
            with path.open("wb") as file:
                file.writelines(chunks)
            return
        with atomic_write(path) as whole:
            whole.writelines(chunks)
    except OSError as error:
        raise Invalid(f"{path} cannot be written ({error.strerror}). Give another --output.") from None


def print_chunks(chunks: Iterable[bytes], stdout: OutputWrapper) -> None:
    if isinstance(stream := stdout._out, io.TextIOWrapper):
        # Windows would otherwise add a carriage return to each line feed, inside the texts too.
        stream.reconfigure(newline="")
    try:
        for chunk in chunks:
            stdout.write(chunk.decode(), ending="")
        stdout.flush()
    except BrokenPipeError:
        # Whoever was reading, such as `head`, has had enough. Python's own last flush must not complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise SystemExit(1) from None
