from typing import Any

from django.conf import settings
from django.core.management.base import CommandParser

from annotation.management.base import OverreadCommand
from annotation.models import Role, User
from annotation.permissions import OPERATOR
from annotation.refusals import NotFound
from annotation.selectors.studies import study_named
from annotation.services import accounts
from annotation.services.members import add_member


class Command(OverreadCommand):
    help = "Add a person to a study, or issue their set-password link or an API token."

    def add_arguments(self, parser: CommandParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        add = actions.add_parser("add", help="give a person a role, making their account if need be")
        add.add_argument("name")
        add.add_argument("--study", required=True)
        add.add_argument(
            "--role", required=True, action="append", choices=Role.values, help="may be repeated"
        )
        actions.add_parser("link", help="print a new set-password link").add_argument("name")
        actions.add_parser("token", help="print a new API token").add_argument("name")

    def handle(self, *args: Any, **options: Any) -> None:
        if options["action"] == "add":
            study = study_named(options["study"])
            member = add_member(actor=OPERATOR, study=study, name=options["name"], roles=options["role"])
            self.note(f"{member.user.username} is {' and '.join(member.roles)} in {study.slug}.")
            if not member.user.has_usable_password():
                self._print_link(member.user)
            return
        user = accounts.find_user(options["name"])
        if user is None:
            raise NotFound(f"There is no user named {options['name']}. Add them with `overread user add`.")
        if options["action"] == "link":
            self._print_link(user)
        else:
            self.stdout.write(accounts.create_token(actor=OPERATOR, user=user))

    def _print_link(self, user: User) -> None:
        self.note("This link sets their password. It works once, within a week:")
        self.stdout.write(settings.OVERREAD_URL + accounts.issue_password_link(actor=OPERATOR, user=user))
