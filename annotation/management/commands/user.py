from typing import Any

from django.conf import settings
from django.core.management.base import CommandParser

from annotation.accounts import lockouts, second_factor, single_sign_on, tokens
from annotation.accounts import services as accounts
from annotation.accounts.queries import accounts_of
from annotation.core.errors import NotFound
from annotation.core.permissions import OPERATOR
from annotation.management.base import OverreadCommand
from annotation.models import ApiToken, Role, User
from annotation.studies.members import add_member
from annotation.studies.queries import study_named

_ABOUT_ONE_USER = {
    "link": "print a new set-password link",
    "token": "print a new API token",
    "tokens": "list their API tokens",
    "revoke": "revoke one of their API tokens, or all",
    "unlock": "lift their lock-outs",
    "reset-second-factor": "for a lost phone: remove their second factor, sessions and tokens",
    "disconnect": "part the account from its single sign-on login",
    "disable": "end all their access, keeping their work",
    "enable": "let a disabled account log in again",
}


class Command(OverreadCommand):
    help = "Add a person to a study, or look after their account and API tokens."

    def add_arguments(self, parser: CommandParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        add = actions.add_parser("add", help="give a person a role, making their account if need be")
        add.add_argument("name")
        add.add_argument("--study", required=True)
        add.add_argument(
            "--role", required=True, action="append", choices=Role.values, help="may be repeated"
        )
        actions.add_parser("list", help="list every account").add_argument("--json", action="store_true")
        about = {action: actions.add_parser(action, help=text) for action, text in _ABOUT_ONE_USER.items()}
        for action in about.values():
            action.add_argument("name")
        about["token"].add_argument("--scope", choices=ApiToken.Scope.values, default="write")
        about["token"].add_argument("--study", help="the only study in which it works")
        about["token"].add_argument("--days", type=int, help=f"how long it lasts ({tokens.usual_days()})")
        about["token"].add_argument("--label", default="", help="what it is for")
        about["tokens"].add_argument("--json", action="store_true")
        which = about["revoke"].add_mutually_exclusive_group(required=True)
        which.add_argument("--token", type=int, metavar="ID", help="as `overread user tokens` lists it")
        which.add_argument("--all", action="store_true")

    def handle(self, *args: Any, **options: Any) -> None:
        if options["action"] == "add":
            self._add(options["name"], options["study"], options["role"])
        elif options["action"] == "list":
            self._list_accounts(options["json"])
        elif user := accounts.find_user(options["name"]):
            self._act_on(user, options)
        else:
            raise NotFound(f"There is no user named {options['name']}. Add them with `overread user add`.")

    def _act_on(self, user: User, options: dict[str, Any]) -> None:
        match options["action"]:
            case "link":
                self._print_link(user)
            case "token":
                study = study_named(options["study"]) if options["study"] else None
                terms = {term: options[term] for term in ("scope", "days", "label")}
                self.stdout.write(accounts.create_token(actor=OPERATOR, user=user, study=study, **terms))
            case "tokens":
                self._list_tokens(user, options["json"])
            case "revoke" if options["all"]:
                self.note(f"Tokens revoked: {tokens.revoke_all(actor=OPERATOR, user=user)}.")
            case "revoke":
                if not tokens.revoke(actor=OPERATOR, user=user, token_id=options["token"]):
                    raise NotFound(f"{user.username} has no such token. `overread user tokens` lists theirs.")
                self.note("The token is revoked.")
            case "unlock":
                self.note(f"Lock-outs lifted: {lockouts.lift(actor=OPERATOR, user=user)}.")
            case "reset-second-factor":
                second_factor.reset(actor=OPERATOR, user=user)
                self.note(f"The second factor, sessions and tokens of {user.username} are gone.")
            case "disconnect":
                single_sign_on.disconnect(actor=OPERATOR, user=user)
                self.note(f"{user.username} is disconnected from single sign-on.")
            case "disable" | "enable" as action:
                accounts.set_enabled(actor=OPERATOR, user=user, enabled=action == "enable")
                self.note(f"{user.username} is {action}d.")

    def _add(self, name: str, slug: str, roles: list[str]) -> None:
        study = study_named(slug)
        member = add_member(actor=OPERATOR, study=study, name=name, roles=roles)
        self.note(f"{member.user.username} is {' and '.join(member.roles)} in {study.slug}.")
        if accounts.awaits_invitation(member.user):
            self._print_link(member.user)

    def _print_link(self, user: User) -> None:
        self.note("This link sets their password. It works once, within a week:")
        self.stdout.write(settings.OVERREAD_URL + accounts.issue_password_link(actor=OPERATOR, user=user))

    def _list_accounts(self, as_json: bool) -> None:
        rows = [
            {
                "name": account.user.username,
                "administrator": account.user.is_superuser,
                "enabled": account.user.is_active,
                "password": account.user.has_usable_password(),
                "single_sign_on": account.single_sign_on,
                "second_factor": account.second_factor,
                "locked_out": bool(account.lockouts),
                "last_login": account.user.last_login and account.user.last_login.isoformat("T", "seconds"),
            }
            for account in accounts_of(User.objects.all())
        ]
        self._print_rows("users", rows, as_json, "There are no accounts. Make one with `overread user add`.")

    def _list_tokens(self, user: User, as_json: bool) -> None:
        rows = [
            {
                "id": token.pk,
                "prefix": token.prefix,
                "scope": token.scope,
                "study": token.study.slug if token.study else None,
                "works": not tokens.why_unusable(token),
                "last_active": token.last_active_on.isoformat(),
                "expires": token.expires_at.isoformat("T", "seconds"),
                "label": token.label,
            }
            for token in tokens.unrevoked(user)
        ]
        self._print_rows(
            "tokens", rows, as_json, f"{user.username} has no tokens. Make one with `overread user token`."
        )

    def _print_rows(self, noun: str, rows: list[dict[str, Any]], as_json: bool, if_empty: str) -> None:
        if as_json:
            self.print_json({noun: rows})
        elif not rows:
            self.note(if_empty)
        else:
            lines = [list(rows[0]), *([_cell(value) for value in row.values()] for row in rows)]
            widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
            for line in lines:
                self.stdout.write("  ".join(map(str.ljust, line, widths)).rstrip())


def _cell(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "".join(filter(str.isprintable, str(value or "-")))
