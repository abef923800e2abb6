from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from annotation.management.base import OverreadCommand
from annotation.operations.backups.restore import check_backup, restore


class Command(OverreadCommand):
    help = "Make an empty installation, on either database, into the one that a backup holds."
    needs_installation = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument(
            "--keys",
            type=Path,
            metavar="FILE",
            help="the installation's secret.keys, unless the backup has it",
        )
        parser.add_argument(
            "--dry-run", action="store_true", help="only check that the backup is whole and the keys fit it"
        )
        parser.add_argument("--json", action="store_true")

    def handle(self, *args: Any, file: Path, keys: Path | None, dry_run: bool, **options: Any) -> None:
        manifest = (
            check_backup(file, keys_file=keys)
            if dry_run
            else restore(file, keys_file=keys, progress=self.stage)
        )
        summary = manifest.summary()
        if options["json"]:
            self.print_json(summary)
            return
        self.stdout.write(
            f"The backup of {manifest.made_at} is {'whole, and the keys fit it' if dry_run else 'restored'}. "
            "Studies: {studies:,}; reports: {reports:,}; files: {files:,}.".format(**summary)
        )
