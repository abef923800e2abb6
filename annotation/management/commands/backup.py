from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import CommandParser
from django.db import DatabaseError

from annotation import audit
from annotation.core import keys
from annotation.core.permissions import OPERATOR
from annotation.management.base import OverreadCommand
from annotation.operations.backups.create import make_backup
from annotation.operations.installation import open_for_backup
from annotation.operations.migration_state import MigrationState


class Command(OverreadCommand):
    help = "Copy the installation, database and files, into one file. It may be running."
    needs_installation = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument(
            "--with-keys",
            action="store_true",
            help="put the secret keys in too: the file then opens everything",
        )
        parser.add_argument("--json", action="store_true")

    def handle(self, *args: Any, file: Path, with_keys: bool, **options: Any) -> None:
        open_for_backup()
        summary = make_backup(file, with_keys=with_keys, progress=self.stage).summary()
        if not MigrationState().is_behind:
            try:
                audit.record(OPERATOR, "backup.made", made_at=summary["made_at"], with_keys=with_keys)
            except DatabaseError:
                self.note(
                    "Warning: the backup is whole, but the audit trail does not record it. "
                    "The database takes no writes, perhaps because its disk is full."
                )
        if options["json"]:
            self.print_json(summary)
        else:
            self.stdout.write(
                "Backed up to {0}. Studies: {studies:,}; reports: {reports:,}; files: {files:,}.".format(
                    file, **summary
                )
            )
        if not summary["studies"]:
            self.note(f"Warning: this installation has no study. Is {settings.OVERREAD_HOME} the right one?")
        if with_keys:
            self.note("The keys are inside, so whoever has this file can read every original. Guard it.")
        else:
            where = "OVERREAD_KEYS" if settings.OVERREAD_KEYS else keys.key_file()
            self.note(
                f"It cannot be restored without the keys in {where}. Keep a copy of them apart from it."
            )
