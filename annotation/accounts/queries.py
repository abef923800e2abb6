"""Every account, as an administrator sees it."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime

from allauth.mfa.models import Authenticator
from django.db.models import QuerySet

from annotation.accounts import lockouts, single_sign_on
from annotation.models import User


@dataclass(frozen=True)
class Lockout:
    # Blank where wrong codes have locked every address out.
    address: str
    ends_at: datetime


@dataclass(frozen=True)
class Account:
    user: User
    second_factor: bool
    single_sign_on: bool
    lockouts: list[Lockout]


def accounts_of(users: QuerySet[User]) -> list[Account]:
    with_app = set(Authenticator.objects.values_list("user_id", flat=True))
    connected = set(single_sign_on.connections().values_list("user_id", flat=True))
    locked = defaultdict(list)
    for failures in lockouts.in_force():
        address = "any new address" if failures.address == lockouts.ANY else failures.address
        locked[failures.account].append(Lockout(address, lockouts.ends_at(failures)))
    return [
        Account(user, user.pk in with_app, user.pk in connected, locked[str(user.pk)])
        for user in users.order_by("username")
    ]
