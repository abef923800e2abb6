"""Accounts, their one-time links and their API tokens."""

import hashlib
import secrets

from django.conf import settings
from django.contrib.auth.tokens import default_token_generator
from django.core import signing
from django.db import transaction
from django.urls import reverse
from django.utils import timezone
from django.utils.http import urlsafe_base64_encode

from annotation.models import ApiToken, Installation, User
from annotation.permissions import Actor, Operator, may_issue_link
from annotation.refusals import Conflict, Invalid, NotAllowed, NotFound
from annotation.services import audit
from annotation.services.validation import check_model

_SETUP_SIGNER = "first administrator"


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
    """A path that works once, within a week."""
    if not may_issue_link(actor, user):
        raise NotAllowed(
            f"{user.username} has access beyond the studies that you lead, "
            "so only an administrator can issue their link."
        )
    audit.record(actor, "user.link_issued", user=user.pk)
    uid = urlsafe_base64_encode(str(user.pk).encode())
    return reverse("set-password", args=[uid, default_token_generator.make_token(user)])


@transaction.atomic
def set_password(*, user: User, password: str) -> None:
    user.set_password(password)
    user.save(update_fields=["password"])
    audit.record(user, "user.password_set", user=user.pk)


def _digest(token: str) -> str:
    # A token is 256 random bits, so a fast hash cannot be reversed by guessing.
    return hashlib.sha256(token.encode()).hexdigest()


@transaction.atomic
def create_token(*, actor: Actor, user: User) -> str:
    if not isinstance(actor, Operator) and actor != user:
        raise NotAllowed("Only its owner can make an API token.")
    token = f"ovr_{secrets.token_urlsafe(32)}"
    stored = ApiToken.objects.create(user=user, digest=_digest(token), prefix=token[:10])
    audit.record(actor, "token.created", user=user.pk, token=stored.pk)
    return token


@transaction.atomic
def revoke_token(*, actor: User, token_id: int) -> None:
    if actor.api_tokens.filter(pk=token_id, revoked_at=None).update(revoked_at=timezone.now()):
        audit.record(actor, "token.revoked", user=actor.pk, token=token_id)


def user_for_token(token: str) -> User | None:
    return User.objects.filter(
        api_tokens__digest=_digest(token), api_tokens__revoked_at=None, is_active=True
    ).first()
