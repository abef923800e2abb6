from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

import deid
from annotation.formats.errors import FormatError
from annotation.management import deid_files
from annotation.management.base import OverreadCommand
from deid.scoring import Score, recased, scored_tokens


class Command(OverreadCommand):
    help = (
        'Score the de-identifier on a gold file of {"text", "spans": [{"start", "end", "type"}]} lines: '
        "token recall and precision, by class and overall."
    )
    needs_installation = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument("--case", choices=("upper", "lower"), help="change the texts' case first")
        parser.add_argument(
            "--errors", action="store_true", help="also list where each token was missed or wrongly removed"
        )
        parser.add_argument("--json", action="store_true", help="print one JSON document")
        deid_files.add_detector_arguments(parser)

    def handle(self, *args: Any, file: Path, case: str | None, **given: Any) -> None:
        options = deid_files.detector_options(given)
        score = Score()
        errors = []
        with deid_files.as_refusals():
            for number, line in deid_files.read_lines(file):
                text, gold = recased(line["text"], case), _gold_spans(file, number, line)
                found = deid.find_spans(text, options=options)
                score.add(text, gold, found)
                if given["errors"]:
                    errors += [
                        {
                            "row": number,
                            "start": token.start(),
                            "end": token.end(),
                            "gold": truth,
                            "found": guess,
                        }
                        for token, truth, guess in scored_tokens(text, gold, found)
                        if (truth is None) != (guess is None)
                    ]
        if given["json"]:
            self.print_json(score.as_json() | ({"errors": errors} if given["errors"] else {}))
            return
        self._print_tables(score)
        for error in errors:
            fault = f"missed {error['gold']}" if error["gold"] else f"wrongly removed as {error['found']}"
            self.stdout.write(f"row {error['row']}, characters {error['start']} to {error['end']}: {fault}")

    def _print_tables(self, score: Score) -> None:
        width = max(map(len, ["Removed as", *score.gold, *score.removed]))
        for heading, measure, wholes, parts in (
            ("Gold class", "Recall", score.gold, score.caught),
            ("Removed as", "Precision", score.removed, score.rightly_removed),
        ):
            self.stdout.write(f"{heading:<{width}}  {'Tokens':>8}  {measure:>9}")
            rows = [(name, count, parts[name]) for name, count in wholes.most_common()]
            for name, whole, part in [*rows, ("Overall", wholes.total(), parts.total())]:
                share = f"{part / whole:.1%}" if whole else "undefined"
                self.stdout.write(f"{name:<{width}}  {whole:>8,}  {share:>9}")
            self.stdout.write()
        self.stdout.write(f"Texts with a missed token: {score.leaking_texts:,} of {score.texts:,}")
        self.stdout.write(
            f"Identifier-free texts touched: {score.clean_texts_touched:,} of {score.clean_texts:,}"
        )


def _gold_spans(file: Path, number: int, line: dict[str, Any]) -> list[deid.Span]:
    if not isinstance(line.get("spans"), list):
        raise FormatError(file.name, 'it needs a list under "spans", empty if it has no identifiers', number)
    spans = []
    for position, span in enumerate(line["spans"], 1):
        match span:
            case {"start": int(start), "end": int(end)} if 0 <= start < end <= len(line["text"]):
                spans.append(deid.Span(start, end, str(span.get("type") or "PHI")))
            case _:
                cause = (
                    f'span {position} needs whole numbers "start" and "end", in that order, within the text'
                )
                raise FormatError(file.name, cause, number)
    return spans
