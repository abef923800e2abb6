from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from annotation import schemes
from annotation.management.base import OverreadCommand
from annotation.models import Study
from annotation.permissions import OPERATOR
from annotation.refusals import Invalid
from annotation.services.studies import create_study


class Command(OverreadCommand):
    help = "Create or list studies."

    def add_arguments(self, parser: CommandParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        actions.add_parser("list", help="print each study's name and title")
        create = actions.add_parser("create", help="create a study")
        create.add_argument("study", help="a short name, used in addresses and commands")
        create.add_argument("--scheme", required=True, help="head-ct, ams, or a TOML file")
        create.add_argument("--title", default="")
        create.add_argument("--readers", type=int, default=2, help="readers per report (default 2)")
        create.add_argument("--no-deid", action="store_true", help="the text is already free of identifiers")
        create.add_argument("--dev-percent", type=int, default=15, help="patients kept for dev (default 15)")
        create.add_argument(
            "--test-percent", type=int, default=15, help="patients kept for test (default 15)"
        )
        create.add_argument(
            "--retrain-every", type=int, metavar="N", help="new final labels between trainings; 0 for never"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        if options["action"] == "list":
            for study in Study.objects.order_by("slug"):
                self.stdout.write(f"{study.slug}\t{study.title}")
            return
        names = ("title", "readers", "dev_percent", "test_percent", "retrain_every")
        study = create_study(
            actor=OPERATOR,
            slug=options["study"],
            scheme=_scheme(options["scheme"]),
            deidentify=not options["no_deid"],
            **{name: options[name] for name in names if options[name] is not None},
        )
        self.stdout.write(f"Created {study.slug}, with the tasks {', '.join(study.scheme)}.")


def _scheme(name: str) -> schemes.Scheme:
    if name in schemes.BUILT_IN:
        return schemes.built_in(name)
    try:
        with Path(name).open("rb") as file:
            return schemes.from_file(name, file.read(schemes.MAX_FILE_BYTES + 1))
    except OSError as error:
        built_in = ", ".join(schemes.BUILT_IN)
        raise Invalid(f"{name} cannot be read ({error.strerror}). Give {built_in} or a TOML file.") from None
