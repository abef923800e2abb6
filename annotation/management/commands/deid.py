from dataclasses import asdict
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

import deid
from annotation.core import keys
from annotation.formats.cleaning import storable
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
        deid_files.add_detector_arguments(parser)

    def handle(self, *args: Any, file: Path, **given: Any) -> None:
        options = deid_files.detector_options(given)
        if options.mode == "surrogates":
            open_installation()  # for its permanent key, so that a second run gives the same surrogates
        with deid_files.as_refusals():
            if file.suffix.lower() in (".jsonl", ".ndjson"):
                self._print_lines(file, options)
            else:
                self.stdout.write(_deidentify(deid_files.read_text(file), None, options).text, ending="")

    def _print_lines(self, file: Path, options: deid.Options) -> None:
        # A first reading finds any bad line, so that the output is whole or absent.
        for _ in deid_files.read_lines(file):
            pass
        for number, line in deid_files.read_lines(file):
            result = _deidentify(line["text"], line.get("patient"), options)
            spans = [asdict(deid.Span(each.start, each.end, each.type)) for each in result.replacements]
            self.stdout.write(
                deid_files.as_line({"id": line.get("id", number), "text": result.text, "spans": spans})
            )


def _deidentify(text: str, patient: object, options: deid.Options) -> deid.Result:
    secret = b""
    if options.mode == "surrogates":
        whose = f"text {text}" if patient in (None, "") else f"patient {patient}"
        secret = keys.keyed_digest("file surrogates", storable(whose))
    return deid.deidentify(text, options=options, patient_secret=secret)
