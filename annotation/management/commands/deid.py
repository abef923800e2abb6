from dataclasses import asdict
from datetime import date
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

import deid
from annotation.core import keys
from annotation.formats.cleaning import storable
from annotation.formats.errors import FormatError
from annotation.management import deid_files
from annotation.management.base import OverreadCommand
from annotation.operations.installation import open_installation


class Command(OverreadCommand):
    help = (
        'De-identify a plain text file, or a .jsonl file of {"id", "text"} lines, and print the result. '
        'Lines with the same "patient" share their surrogates and date shift. Nothing is stored.'
    )
    needs_installation = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument(
            "--mode", choices=deid.MODES, default="tags", help="default: tags, such as [DATE]"
        )
        parser.add_argument(
            "--date",
            type=date.fromisoformat,
            metavar="YYYY-MM-DD",
            help="the report's date, for --mode relative",
        )
        deid_files.add_detector_arguments(parser)

    def handle(self, *args: Any, file: Path, **given: Any) -> None:
        options = deid_files.detector_options(given)
        if options.mode == "surrogates":
            open_installation()  # for its permanent key, so that a second run gives the same surrogates
        with deid_files.as_refusals():
            if file.suffix.lower() in (".jsonl", ".ndjson"):
                self._print_lines(file, options, given["date"])
            else:
                text = deid_files.read_text(file)
                self._warn([deid.is_english(text)], options)
                self.stdout.write(_deidentify(text, None, given["date"], options).text, ending="")

    def _warn(self, are_english: list[bool], options: deid.Options) -> None:
        if not options.patterns_only and not all(are_english):
            self.note(
                f"Texts that do not seem to be in English: {are_english.count(False):,} of "
                f"{len(are_english):,}. "
                "They lose ordinary words and keep some identifiers. Consider --patterns-only."
            )

    def _print_lines(self, file: Path, options: deid.Options, default_date: date | None) -> None:
        def date_of(number: int, line: dict[str, Any]) -> date | None:
            if options.mode != "relative" or line.get("date") in (None, ""):
                return default_date
            try:
                return date.fromisoformat(str(line["date"])[:10])
            except ValueError:
                raise FormatError(file.name, 'its "date" must be written as 2021-03-04', number) from None

        # A first reading finds any bad line, so that the output is whole or absent.
        are_english = []
        for number, line in deid_files.read_lines(file):
            date_of(number, line)
            are_english.append(deid.is_english(line["text"]))
        self._warn(are_english, options)
        for number, line in deid_files.read_lines(file):
            result = _deidentify(line["text"], line.get("patient"), date_of(number, line), options)
            spans = [asdict(deid.Span(each.start, each.end, each.type)) for each in result.replacements]
            self.stdout.write(
                deid_files.as_line({"id": line.get("id", number), "text": result.text, "spans": spans})
            )


def _deidentify(text: str, patient: object, day: date | None, options: deid.Options) -> deid.Result:
    secret = b""
    if options.mode == "surrogates":
        whose = f"text {text}" if patient in (None, "") else f"patient {patient}"
        secret = keys.keyed_digest("file surrogates", storable(whose))
    return deid.deidentify(text, options=options, patient_secret=secret, report_date=day)
