"""Accounts, their passwords and their one-time links."""

from typing import Any

from django.conf import settings
from django.contrib.auth import authenticate
from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.core import signing
from django.db import transaction
from django.db.models import F
from django.urls import reverse
from django.utils.crypto import constant_time_compare
from django.utils.http import urlsafe_base64_encode
from django.utils.text import slugify

from annotation import audit
from annotation.accounts import lockouts, second_factor, single_sign_on, tokens
from annotation.core.errors import Conflict, Invalid, NotAllowed, NotFound
from annotation.core.permissions import Actor, Operator, may_issue_link, require_administrator
from annotation.core.validation import check_model
from annotation.models import Installation, User

_SETUP_SIGNER = "first administrator"


class _LinkTokens(PasswordResetTokenGenerator):
    def _make_hash_value(self, user: Any, timestamp: int) -> str:
        """Whatever ends an account's sessions, such as disabling it, ends its links too."""
        # It is left out while it is 0, so that a link issued before there was one still works.
        link_epoch = f":{user.link_epoch}" if user.link_epoch else ""
        return f"{super()._make_hash_value(user, timestamp)}:{user.session_epoch}{link_epoch}"


link_tokens = _LinkTokens()


def find_user(name: str) -> User | None:
    return User.objects.filter(username__iexact=User.normalize_username(name.strip())).first()


def ensure_user(*, actor: Actor, name: str) -> User:
    """The account of that name. A new one cannot log in until its owner sets a password."""
    return find_user(name) or _create_user(actor, name)


def _create_user(actor: Actor, name: str) -> User:
    user = User(username=User.normalize_username(name.strip()))
    # Label tables say "final" where they would otherwise name the reader.
    if user.username.lower() == "final":
        raise Invalid("“final” cannot be a user name.", "username")
    user.set_unusable_password()
    check_model(user)
    user.save()
    audit.record(actor, "user.created", user=user.pk)
    return user


@transaction.atomic
def set_display_name(*, actor: Actor, user: User, name: str) -> None:
    """Set what pages call a person, such as "Dr Lee". With a blank, they show the user name."""
    if actor != user and not may_issue_link(actor, user):
        raise NotAllowed("Only they or an administrator can change their name.")
    user.first_name, user.last_name = " ".join(name.split()), ""
    check_model(user)
    user.save(update_fields=["first_name", "last_name"])
    audit.record(actor, "user.named", user=user.pk)


def user_name_for(display_name: str) -> str:
    """A free user name for a new account, such as dr-lee for "Dr Lee"."""
    name = slugify(display_name, allow_unicode=True)
    if not name:
        raise Invalid("A name needs a letter or a digit.", "username")
    # Two people can share a name, so it never selects an account.
    if find_user(name):
        raise Invalid(
            f"Somebody already has the user name {name}. If that is this person, type {name}. "
            "If not, give a fuller name.",
            "username",
        )
    return name


def awaits_invitation(user: User) -> bool:
    """Whether the user has no way to log in yet."""
    return not user.has_usable_password() and not single_sign_on.is_connected(user)


def setup_link() -> str | None:
    """The path at which the first administrator is created, until there is one."""
    if User.objects.filter(is_superuser=True).exists():
        return None
    return reverse("setup", args=[signing.dumps("", salt=_SETUP_SIGNER)])


def check_setup_token(token: str) -> None:
    try:
        signing.loads(token, salt=_SETUP_SIGNER, max_age=settings.PASSWORD_RESET_TIMEOUT)
    except signing.BadSignature:
        raise NotFound("This link is wrong or has expired. Restart the server to get a new one.") from None
    if setup_link() is None:
        raise NotFound("This link has been used. Log in instead.")


@transaction.atomic
def create_first_administrator(*, token: str, name: str, password: str) -> User:
    list(Installation.objects.select_for_update())
    check_setup_token(token)
    # The operator may already have added this person to a study.
    user = ensure_user(actor=Operator(), name=name)
    if user.has_usable_password():
        raise Conflict("That user name is taken. Choose another.")
    user.is_superuser = True
    user.set_password(password)
    user.save()
    audit.record(user, "user.made_administrator", user=user.pk)
    return user


@transaction.atomic
def issue_password_link(*, actor: Actor, user: User) -> str:
    """Issue a set-password link that works once, within a week. Earlier links stop working."""
    if not may_issue_link(actor, user):
        raise NotAllowed(
            f"{user.username} has access beyond the studies that you lead, "
            "so only an administrator can issue their link."
        )
    User.objects.filter(pk=user.pk).update(link_epoch=F("link_epoch") + 1)
    audit.record(actor, "user.link_issued", user=user.pk)
    user.refresh_from_db(fields=["session_epoch", "link_epoch"])
    uid = urlsafe_base64_encode(str(user.pk).encode())
    return reverse("set-password", args=[uid, link_tokens.make_token(user)])


@transaction.atomic
def set_password(*, user: User, password: str) -> None:
    user.set_password(password)
    user.save(update_fields=["password"])
    lockouts.forget_wrong_passwords(user)
    audit.record(user, "user.password_set", user=user.pk)


def check_password(*, name: str, password: str, address: str) -> User:
    user = find_user(name)

    def is_right() -> bool:
        # Django hashes the password even when nobody has the name, so that the time tells nothing.
        return authenticate(username=user.username if user else name, password=password) is not None

    if not lockouts.try_password(user=user, name=name, address=address, is_right=is_right) or user is None:
        raise Invalid("Wrong user name or password.")
    # Checking may have renewed the password's hash, on which the session rests.
    user.refresh_from_db(fields=["password"])
    return user


def unchanged_user(user_id: int, auth_hash: str) -> User | None:
    """The user who began a login, unless something has ended their sessions since."""
    user = User.objects.filter(pk=user_id, is_active=True).first()
    return user if user and constant_time_compare(user.get_session_auth_hash(), auth_hash) else None


@transaction.atomic
def set_enabled(*, actor: Actor, user: User, enabled: bool) -> None:
    """Enable or disable an account. Disabling ends its sessions, tokens and links, and keeps its work."""
    require_administrator(actor)
    if actor == user:
        raise Conflict("You cannot disable your own account.")
    User.objects.filter(pk=user.pk).update(is_active=enabled)
    if not enabled:
        User.objects.filter(pk=user.pk).update(session_epoch=F("session_epoch") + 1)
        tokens.revoke_all(actor=actor, user=user)
    audit.record(actor, "user.enabled" if enabled else "user.disabled", user=user.pk)


def create_token(*, actor: Actor, user: User, **terms: Any) -> str:
    """Create an API token. `terms` are as for `tokens.create`: scope, study, days and label."""
    return tokens.create(actor=actor, user=user, second_factor=second_factor.protects(user), **terms)
