"""Limits on guessing.

The tightest binds one account at one address. Wider ones bind an account at all addresses, and an address
over all accounts. They pass over anyone who has logged in at that address before, since a whole hospital may
share an address, and a stranger must not be able to keep a physician out.
"""

import ipaddress
import math
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime, timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.utils import timezone

from annotation import audit
from annotation.core import keys
from annotation.core.errors import Conflict
from annotation.core.permissions import OPERATOR, Actor, require_administrator
from annotation.models import FailedLogins, KnownAddress, User

ANY = FailedLogins.ANY
# As multiples of OVERREAD_LOCKOUT_ATTEMPTS.
_PER_ACCOUNT, _PER_ADDRESS = 4, 20
_KNOWN_FOR = timedelta(days=90)
# In place of an account, which a failed single sign-on does not have.
_SIGN_ON = "oidc"


class LockedOut(Conflict):
    code = "locked_out"


def try_password(*, user: User | None, name: str, address: str, is_right: Callable[[], bool]) -> bool:
    """Check a password. Unknown names are locked out too, or lock-outs would show which names exist."""
    # People type passwords into the name box, so even the keyed hash is too short to confirm a guess.
    account = str(user.pk) if user else "?" + keys.keyed_hash("login name", name.strip().lower())[:6]
    place = _network_of(address)
    known = (
        user and user.known_addresses.filter(address=place, last_at__gt=timezone.now() - _KNOWN_FOR).exists()
    )
    counts = [(account, place)] if known else [(account, place), (account, ANY), (ANY, place)]
    return _attempt(user, counts, is_right, step="password", address=address)


def try_code(*, user: User, address: str, is_right: Callable[[], bool]) -> bool:
    """Check a second-factor code. Failures count from every address, since six digits are easy to guess."""
    return _attempt(user, [(str(user.pk), "")], is_right, step="code", address=address)


def record_failed_sign_on(*, address: str) -> None:
    """Audit a failed single sign-on, up to a limit, since anyone can cause one. It locks nobody out."""
    with suppress(LockedOut), transaction.atomic():
        _count([(_SIGN_ON, _network_of(address)), (_SIGN_ON, ANY)])
        audit.record(OPERATOR, "user.login_failed", user=None, step="oidc", address=address)


def remember(*, user: User, address: str) -> None:
    """Record the address of a completed login as known for this user."""
    now = timezone.now()
    KnownAddress.objects.filter(last_at__lte=now - _KNOWN_FOR).delete()
    user.known_addresses.update_or_create(address=_network_of(address), defaults={"last_at": now})


def _attempt(
    user: User | None, counts: list[tuple[str, str]], is_right: Callable[[], bool], **facts: str
) -> bool:
    # Counted before it is checked, so that guesses sent all at once cannot outrun the count.
    own, *wider = _count(counts)
    if is_right():
        FailedLogins.objects.filter(pk=own.pk).delete()
        for failures in wider:
            FailedLogins.objects.filter(pk=failures.pk, count__gt=0).update(count=F("count") - 1)
        return True
    user_id = user.pk if user else None
    with transaction.atomic():
        audit.record(OPERATOR, "user.login_failed", None, user=user_id, **facts)
        if own.count == _limit(own):
            audit.record(OPERATOR, "user.locked_out", None, user=user_id, **facts)
        for failures in wider:
            if failures.count == _limit(failures):
                scope = "address" if failures.account == ANY else "account"
                audit.record(OPERATOR, "user.locked_out", None, user=user_id, scope=scope, **facts)
    return False


@transaction.atomic
def _count(counts: list[tuple[str, str]]) -> list[FailedLogins]:
    """Adds one to the count of each account and address, or to none if any is at its limit."""
    now, counted = timezone.now(), []
    over = FailedLogins.objects.filter(last_at__lte=now - _period())
    # Waiting for a row that another attempt holds could deadlock with it.
    FailedLogins.objects.filter(
        pk__in=list(over.select_for_update(skip_locked=True).values_list("pk", flat=True))
    ).delete()
    for account, place in counts:
        failures, _ = FailedLogins.objects.select_for_update().get_or_create(account=account, address=place)
        if failures.count >= _limit(failures):
            raise _refusal(failures, now)
        failures.count += 1
        # A wider count runs from its first attempt, or a busy site's slips would add up all day.
        if ANY not in (account, place) or failures.count == _limit(failures):
            failures.last_at = now
        failures.save()
        counted.append(failures)
    return counted


def _limit(failures: FailedLogins) -> int:
    times = _PER_ADDRESS if failures.account == ANY else _PER_ACCOUNT if failures.address == ANY else 1
    return times * settings.OVERREAD_LOCKOUT_ATTEMPTS


def _refusal(failures: FailedLogins, now: datetime) -> LockedOut:
    minutes = max(1, math.ceil((ends_at(failures) - now) / timedelta(minutes=1)))
    cure = "ask an administrator to lift the lock-out"
    if ANY in (failures.account, failures.address):
        cure = "log in where you have before, or ask an administrator for a set-password link"
    return LockedOut(
        f"Too many wrong attempts. Try again in {minutes} minute{'' if minutes == 1 else 's'}, or {cure}."
    )


def _network_of(address: str) -> str:
    """The address that lock-outs count by.

    For IPv6 it is the network, since one computer can use all of it.
    """
    try:
        parsed = ipaddress.ip_address(address)
    except ValueError:
        return "unknown"
    if isinstance(parsed, ipaddress.IPv4Address):
        return str(parsed)
    return str(parsed.ipv4_mapped or ipaddress.IPv6Network((int(parsed), 64), strict=False))


def _period() -> timedelta:
    return timedelta(minutes=settings.OVERREAD_LOCKOUT_MINUTES)


def ends_at(failures: FailedLogins) -> datetime:
    return failures.last_at + _period()


def in_force() -> QuerySet[FailedLogins]:
    """The lock-outs that now apply to an account."""
    attempts = settings.OVERREAD_LOCKOUT_ATTEMPTS
    reached = Q(count__gte=attempts * _PER_ACCOUNT) | Q(count__gte=attempts) & ~Q(address=ANY)
    recent = FailedLogins.objects.filter(reached, last_at__gt=timezone.now() - _period())
    return recent.exclude(account__in=(ANY, _SIGN_ON))


def forget_wrong_passwords(user: User) -> None:
    FailedLogins.objects.filter(account=str(user.pk)).exclude(address="").delete()


@transaction.atomic
def lift(*, actor: Actor, user: User) -> int:
    """Lift an account's lock-outs, and return how many there were."""
    require_administrator(actor)
    lifted = in_force().filter(account=str(user.pk)).count()
    FailedLogins.objects.filter(account=str(user.pk)).delete()
    audit.record(actor, "user.unlocked", user=user.pk, lockouts=lifted)
    return lifted
