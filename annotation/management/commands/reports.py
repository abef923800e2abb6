from typing import Any

from django.core.management.base import CommandParser

from annotation.core import change_times
from annotation.core.chunks import chunked
from annotation.core.errors import Invalid
from annotation.core.permissions import OPERATOR
from annotation.management.base import OverreadCommand
from annotation.management.downloads import print_chunks
from annotation.management.filtering import add_filter_options
from annotation.models import Report, Study
from annotation.search.filters import Filter, filter_from, resolved
from annotation.search.finding import search
from annotation.search.listing import listed
from annotation.search.serializers import ListedReportSerializer
from annotation.studies.queries import study_named
from annotation.writers.json_lines import encode_lines


class Command(OverreadCommand):
    help = "List the reports that pass a filter, oldest first, each with its state and an excerpt."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("study")
        parser.add_argument("--limit", type=int, metavar="N", help="default: all")
        form = parser.add_mutually_exclusive_group()
        form.add_argument("--count", action="store_true", help="print only how many they are")
        form.add_argument("--json", action="store_true", help="a line for each, with its text")
        add_filter_options(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        study = study_named(options["study"])
        if options["limit"] is not None and options["limit"] < 1:
            raise Invalid("The limit must be 1 or more.")
        wanted, began = resolved(study, filter_from(options)), change_times.as_of(study)
        ids = search(OPERATOR, study, wanted, **({"count": options["limit"]} if options["limit"] else {})).ids
        if options["count"]:
            self.stdout.write(str(len(ids)))
        else:
            print_chunks(
                (_lines(study, chunk, wanted, options["json"]) for chunk in chunked(ids)), self.stdout
            )
        if wanted.changed_since:
            self.note(f"For what changes from now on: --changed-since {began.isoformat()}")


def _lines(study: Study, ids: list[int], wanted: Filter, as_json: bool) -> bytes:
    reports = list(Report.objects.filter(pk__in=ids).select_related("patient").order_by("pk"))
    rows = listed(OPERATOR, study, reports, wanted)
    if as_json:
        return encode_lines(ListedReportSerializer(rows, many=True).data)
    # A report must not send control codes to the terminal.
    shown = ("".join(filter(str.isprintable, str(row.excerpt or ""))) for row in rows)
    return "".join(
        f"{r.report.public_id}\t{r.state}\t{text}\n" for r, text in zip(rows, shown, strict=True)
    ).encode()
