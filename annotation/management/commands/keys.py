from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import CommandParser

from annotation.core import keys
from annotation.core.errors import Invalid
from annotation.management.base import OverreadCommand
from annotation.operations.installation import open_installation
from annotation.operations.key_rotation import add_key, promote_key, retire, rotate
from annotation.operations.key_usage import UNREADABLE, values_by_key


class Command(OverreadCommand):
    help = "Make the secret keys of a new cluster, or change an installation's encryption key."
    needs_installation = False

    def add_arguments(self, parser: CommandParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        actions.add_parser("generate", help="print a line for a new installation's OVERREAD_KEYS")
        status = actions.add_parser("status", help="count the values under each encryption key")
        status.add_argument("--json", action="store_true")
        add = actions.add_parser("add", help="make a new encryption key")
        add.add_argument("--standby", action="store_true", help="it only decrypts until it is promoted")
        actions.add_parser("promote", help="encrypt with the key on standby")
        actions.add_parser("rotate", help="encrypt every value again with a new key; it can be resumed")
        old = actions.add_parser("retire", help="drop the old encryption keys").add_mutually_exclusive_group()
        old.add_argument("--keep", type=Path, metavar="FILE", help="save them here, for earlier backups")
        old.add_argument("--forget", action="store_true", help="earlier backups can then not be restored")

    def handle(self, *args: Any, action: str, **options: Any) -> None:
        if action == "generate":
            self.stdout.write(keys.generate())
            return
        # These two are also the way out when a key that guards nothing has been lost.
        open_installation(every_key=action not in ("status", "retire"))
        if action == "status":
            self._status(as_json=options["json"])
        elif action == "add":
            following = "promote" if options["standby"] else "rotate"
            self._changed(add_key(standby=options["standby"]), f" Then run `overread keys {following}`.")
        elif action == "promote":
            self._changed(promote_key(), " Then run `overread keys rotate`.")
        elif action == "rotate":
            before = keys.load().ids[0]
            rows = rotate(progress=self.stage)
            if not rows and keys.load().ids[0] == before:
                self.note(
                    "Warning: the key has not changed, and no value was under another. To move to a new one, "
                    "run `overread keys add`, or `promote` for one on standby, and then rotate again."
                )
            self.stdout.write(f"Rows encrypted again, with the key {keys.load().ids[0]}: {rows:,}.")
            self.note("Save a copy of the present keys and make a backup. Then run `overread keys retire`.")
        else:
            if not (options["keep"] or options["forget"] or settings.OVERREAD_KEYS):
                raise Invalid(
                    "Backups made before now may need the old keys. Give --keep FILE to save them, "
                    "or --forget to lose them for good."
                )
            self._changed(retire(keep_in=options["keep"]), " Earlier backups still need the earlier line.")

    def _changed(self, changed: keys.Keys, then: str) -> None:
        if settings.OVERREAD_KEYS:
            self.stdout.write(changed.line)
            self.note(f"Set OVERREAD_KEYS to this line on every host, and restart them.{then}")
        else:
            self.stdout.write(f"{keys.key_file()} now has the encryption keys: {', '.join(changed.ids)}.")
            self.note(f"Save a copy of it somewhere safe.{then}")

    def _status(self, *, as_json: bool) -> None:
        counts, ids = values_by_key(), keys.load().ids
        listed = [{"id": key, "encrypts": key == ids[0], "values": counts[key]} for key in ids]
        if as_json:
            self.print_json({"keys": listed, UNREADABLE: counts[UNREADABLE]})
            return
        for key in listed:
            self.stdout.write(
                f"{key['id']}\t{'encrypts' if key['encrypts'] else 'decrypts'}\t{key['values']} values"
            )
        if counts[UNREADABLE]:
            self.note(f"Warning: none of these keys opens {counts[UNREADABLE]:,} of the values.")
