from typing import Any

from django.core.management.base import CommandParser

from annotation.batches import quality, services
from annotation.batches.api import described, with_reader_ids
from annotation.batches.queries import batch_numbered
from annotation.core.errors import Invalid
from annotation.core.permissions import OPERATOR
from annotation.management.base import ActionCommand, given_options, study_actions
from annotation.management.filtering import add_filter_options
from annotation.models import Batch, Study, SuggestionPolicy
from annotation.search.filters import filter_from

_DRAW = (
    *("size", "method", "column", "equal_strata", "icd_codes", "keywords"),
    *("one_per_patient", "without_duplicates", "with_sections", "seed"),
)


class Command(ActionCommand):
    help = "List a study's batches, put reports before readers, or send them back."

    def add_arguments(self, parser: CommandParser) -> None:
        action = study_actions(parser)
        action("list", "print each batch with its progress")
        draw = action("draw", "queue a sample of the pool")
        draw.add_argument("--size", type=int, required=True, metavar="N")
        draw.add_argument("--method", choices=["random", "stratified", "enriched"], help="default: random")
        draw.add_argument("--column", metavar="NAME", help="to stratify by")
        draw.add_argument(
            "--icd-code", dest="icd_codes", action="append", metavar="CODE", help="to enrich by"
        )
        draw.add_argument("--keyword", dest="keywords", action="append", metavar="WORD", help="to enrich by")
        for flag in ("--equal-strata", "--one-per-patient", "--without-duplicates", "--with-sections"):
            draw.add_argument(flag, action="store_true", default=None)
        draw.add_argument("--seed", type=int)
        choose = action("choose", "queue every report that passes a filter, unless somebody has begun it")
        check = action("check", "make a batch of calibration, hidden gold or hidden repeats")
        check.add_argument("--kind", required=True, choices=["calibration", "gold", "repeat"])
        check.add_argument("--size", type=int, required=True, metavar="N", help="reports for each reader")
        check.add_argument("--from-pool", action="store_true", help="calibrate on unlabelled reports")
        change, back = (
            action("set", "change a batch's settings"),
            action("return", "send its unread reports back"),
        )
        for each in (change, back):
            each.add_argument("number", type=int)
        for each in (draw, choose, check, change):
            each.add_argument("--name")
            each.add_argument(
                "--allow", dest="allowed_readers", nargs="*", action="extend", metavar="NAME",
                help="who may read it; with no name, every annotator",
            )  # fmt: skip
        for each in (draw, choose, change):
            each.add_argument("--readers", type=int, metavar="N", help="readers per report")
            each.add_argument(
                "--double-read-percent", type=float, metavar="P", help="the rest get one reader"
            )
            each.add_argument("--suggestion-policy", choices=["", *SuggestionPolicy.values])
        for each in (draw, choose):
            add_filter_options(each)

    def _list(self, study: Study, options: dict[str, Any]) -> None:
        rows = described(study, list(study.batches.order_by("pk")))
        self.print_rows(
            options, "batches", rows, "id", "name", "kind", "reports", "readings_done", "readings_left"
        )

    def _draw(self, study: Study, options: dict[str, Any]) -> None:
        draw = services.Draw(**given_options(options, _DRAW), where=filter_from(options))
        if unused := sorted(name for name in services.unused_by(draw.method) if options[name]):
            raise Invalid(
                f"A {draw.method} draw does not use {unused[0].replace('_', ' ')}. Name its --method."
            )
        batch = services.draw_batch(actor=OPERATOR, study=study, draw=draw, **_settings(study, options))
        self._print(batch, options)

    def _choose(self, study: Study, options: dict[str, Any]) -> None:
        where, settings = filter_from(options), _settings(study, options)
        self._print(services.choose_batch(actor=OPERATOR, study=study, where=where, **settings), options)

    def _check(self, study: Study, options: dict[str, Any]) -> None:
        fields = given_options(options, ("kind", "size", "from_pool")) | _settings(study, options)
        self._print(quality.create_quality_batch(actor=OPERATOR, study=study, **fields), options)

    def _set(self, study: Study, options: dict[str, Any]) -> None:
        batch, settings = batch_numbered(study, options["number"]), _settings(study, options)
        self._print(services.update_batch(actor=OPERATOR, study=study, batch=batch, **settings), options)

    def _return(self, study: Study, options: dict[str, Any]) -> None:
        batch = batch_numbered(study, options["number"])
        services.return_unread(actor=OPERATOR, study=study, batch=batch)
        self._print(batch, options)

    def _print(self, batch: Batch, options: dict[str, Any]) -> None:
        self.print_facts(options, described(batch.study, [batch])[0])


def _settings(study: Study, options: dict[str, Any]) -> dict[str, Any]:
    return with_reader_ids(study, given_options(options, services.SETTINGS))
