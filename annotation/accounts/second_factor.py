"""Codes from an authenticator app (TOTP), and the recovery codes that stand in for a lost phone."""

import base64
import hmac
import re

from allauth.mfa.models import Authenticator
from allauth.mfa.recovery_codes.internal.auth import RecoveryCodes
from allauth.mfa.totp.internal import auth as totp
from allauth.mfa.utils import decrypt, encrypt
from django.conf import settings
from django.db import transaction
from django.db.models import F

from annotation import audit
from annotation.accounts import lockouts, single_sign_on, tokens
from annotation.core import keys
from annotation.core.errors import Conflict, Invalid
from annotation.core.permissions import Actor, require_administrator
from annotation.models import User

_APP, _RECOVERY = Authenticator.Type.TOTP, Authenticator.Type.RECOVERY_CODES


def is_set_up(user: User) -> bool:
    return bool(Authenticator.objects.filter(user=user, type=_APP).exists())


def protects(user: User) -> bool:
    """Whether every way into this account asks for a second factor, ours or the sign-on provider's."""
    return is_set_up(user) or is_left_to_provider(user)


def is_left_to_provider(user: User) -> bool:
    return (
        settings.OVERREAD_REQUIRE_SECOND_FACTOR
        and settings.OVERREAD_OIDC_HAS_SECOND_FACTOR
        and single_sign_on.is_connected(user)
    )


def secret_from(nonce: str) -> str:
    """Derive the TOTP secret from a nonce, so that the session never stores the secret itself."""
    return base64.b32encode(keys.keyed_digest("second factor", nonce)[:20]).decode()


def recovery_codes_left(user: User) -> int:
    stored = Authenticator.objects.filter(user=user, type=_RECOVERY).first()
    return len(RecoveryCodes(stored).get_unused_codes()) if stored else 0


def check_code(*, user: User, code: str, address: str, field: str = "code") -> None:
    """Use up a TOTP or recovery code. Call it outside a transaction, or a wrong code would go uncounted."""
    if not lockouts.try_code(user=user, address=address, is_right=lambda: _spend(user, _digits(code))):
        raise Invalid("That code is wrong, or has been used. Wait for the next one, and try again.", field)


@transaction.atomic
def _spend(user: User, code: str) -> bool:
    stored = {row.type: row for row in Authenticator.objects.select_for_update().filter(user=user)}
    if _APP not in stored:
        return False
    app = stored[_APP]
    step = _step_of(decrypt(app.data["secret"]), code)
    # allauth remembers spent codes in the cache, which each worker has to itself.
    if step > app.data["last_step"]:
        app.data["last_step"] = step
        app.save(update_fields=["data"])
        return True
    if RecoveryCodes(stored[_RECOVERY]).validate_code(code):
        audit.record(user, "second_factor.recovery_code_used", user=user.pk)
        return True
    return False


def _digits(code: str) -> str:
    return re.sub("[^0-9]", "", code)


def _step_of(secret: str, code: str) -> int:
    """The half-minute, near now, in which the app shows this code; or 0."""
    for step in totp.yield_hotp_counters_from_time():
        if hmac.compare_digest(code, totp.format_hotp_value(totp.hotp_value(secret, step))):
            return int(step)
    return 0


def set_up(*, user: User, secret: str, code: str, address: str, old_code: str = "") -> list[str]:
    """Turn on two-step login, end other sessions and return recovery codes.

    Replacing it needs an old code.
    """
    step = _step_of(secret, _digits(code))
    if not step:
        raise Invalid("That is not the app's code. Check that the phone's clock is right.", "code")
    if is_set_up(user):
        check_code(user=user, code=old_code, address=address, field="old_code")
    with transaction.atomic():
        _remove(user)
        Authenticator.objects.create(
            user=user, type=_APP, data={"secret": encrypt(secret), "last_step": step}
        )
        audit.record(user, "second_factor.set_up", user=user.pk)
        return _new_recovery_codes(user)


def renew_recovery_codes(*, user: User, code: str, address: str) -> list[str]:
    check_code(user=user, code=code, address=address)
    with transaction.atomic():
        audit.record(user, "second_factor.recovery_codes_renewed", user=user.pk)
        return _new_recovery_codes(user)


def _new_recovery_codes(user: User) -> list[str]:
    Authenticator.objects.filter(user=user, type=_RECOVERY).delete()
    return [" ".join(re.findall("....", code)) for code in RecoveryCodes.activate(user).get_unused_codes()]


def turn_off(*, user: User, code: str, address: str) -> None:
    if settings.OVERREAD_REQUIRE_SECOND_FACTOR:
        raise Conflict("This installation requires a second factor. You can move it to another phone.")
    check_code(user=user, code=code, address=address)
    with transaction.atomic():
        _remove(user)
        user.api_tokens.update(second_factor=False)
        audit.record(user, "second_factor.turned_off", user=user.pk)


@transaction.atomic
def reset(*, actor: Actor, user: User) -> None:
    """Turn off two-step login after a lost phone, and end the sessions and tokens that relied on it."""
    require_administrator(actor)
    if actor == user:
        raise Conflict("Change your own second factor on your account page, with a code.")
    if not is_set_up(user):
        raise Conflict(f"{user.username} has no second factor.")
    _remove(user)
    tokens.revoke_all(actor=actor, user=user)
    lockouts.lift(actor=actor, user=user)
    audit.record(actor, "second_factor.reset", user=user.pk)


def _remove(user: User) -> None:
    User.objects.filter(pk=user.pk).update(session_epoch=F("session_epoch") + 1)
    user.refresh_from_db(fields=["session_epoch"])
    Authenticator.objects.filter(user=user).delete()
