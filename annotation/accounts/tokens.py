"""API tokens. Each has a scope and an end, and is stored only as a hash."""

import hashlib
import secrets
from datetime import timedelta
from typing import cast

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from annotation import audit
from annotation.core.errors import Conflict, Invalid, NotAllowed, NotFound, UserError
from annotation.core.permissions import Actor, Operator, require_administrator, require_member
from annotation.core.sql import Query
from annotation.core.validation import check_model
from annotation.models import ApiToken, Study, User


class Unusable(UserError):
    status = 401


def usual_days() -> int:
    return int(min(90, settings.OVERREAD_TOKEN_MAX_DAYS))


def _digest(token: str) -> str:
    # A token is 256 random bits, so a fast hash cannot be reversed by guessing.
    return hashlib.sha256(token.encode()).hexdigest()


@transaction.atomic
def create(
    *,
    actor: Actor,
    user: User,
    second_factor: bool,
    scope: str = ApiToken.Scope.WRITE,
    study: Study | None = None,
    days: int | None = None,
    label: str = "",
) -> str:
    if not isinstance(actor, Operator) and actor != user:
        raise NotAllowed("Only its owner can make an API token.")
    if not user.is_active:
        raise Conflict(f"The account of {user.username} is disabled. Enable it first.")
    if settings.OVERREAD_REQUIRE_SECOND_FACTOR and not second_factor:
        raise Conflict(
            f"This installation requires a second factor. {user.username} must log in and set one up first."
        )
    days = usual_days() if days is None else days
    if not 1 <= days <= settings.OVERREAD_TOKEN_MAX_DAYS:
        raise Invalid(f"A token lasts from 1 to {settings.OVERREAD_TOKEN_MAX_DAYS} days.", "days")
    if study:
        try:
            require_member(user, study)
        except NotFound:
            raise Invalid(f"{user.username} is not a member of {study.slug}.", "study") from None
    token = f"ovr_{secrets.token_urlsafe(32)}"
    stored = ApiToken(
        user=user, digest=_digest(token), prefix=token[:10], label=label, scope=scope, study=study
    )
    stored.second_factor, stored.expires_at = second_factor, timezone.now() + timedelta(days=days)
    check_model(stored)
    stored.save()
    audit.record(actor, "token.created", user=user.pk, token=stored.pk, scope=scope, days=days)
    return token


def unrevoked(user: User) -> QuerySet[ApiToken]:
    return user.api_tokens.filter(revoked_at=None).select_related("study").order_by("-pk")


def revoke(*, actor: Actor, user: User, token_id: int) -> bool:
    return bool(_revoke(actor, user, pk=token_id))


def revoke_all(*, actor: Actor, user: User) -> int:
    return _revoke(actor, user)


@transaction.atomic
def _revoke(actor: Actor, user: User, **which: int) -> int:
    if actor != user:
        require_administrator(actor)
    ids = list(
        user.api_tokens.select_for_update().filter(revoked_at=None, **which).values_list("pk", flat=True)
    )
    user.api_tokens.filter(pk__in=ids).update(revoked_at=timezone.now())
    for token_id in ids:
        audit.record(actor, "token.revoked", user=user.pk, token=token_id)
    return len(ids)


def why_unusable(token: ApiToken) -> str:
    """Why a token that was not revoked no longer works, if it does not."""
    if token.expires_at <= timezone.now():
        return "has expired"
    if settings.OVERREAD_REQUIRE_SECOND_FACTOR and not token.second_factor:
        return "was made without a second factor, which is now required"
    return ""


_WITH_DIGEST = Query("""
    SELECT token.*, person.*, study.slug FROM annotation_apitoken token
    JOIN annotation_user person ON person.id = token.user_id
    LEFT JOIN annotation_study study ON study.id = token.study_id
    WHERE token.digest = :digest
""")


def authenticate(token: str) -> ApiToken:
    """The stored token, with its user and `study_slug`, in one query."""
    row = _WITH_DIGEST.first(digest=_digest(token))
    found, _, slug = row or (None, None, None)
    if found is None or found.revoked_at or not found.user.is_active:
        raise Unusable("This token is unknown or revoked. Make a new one on your account page.")
    if fault := why_unusable(found):
        raise Unusable(f"This token {fault}. Make a new one on your account page.")
    if found.last_active_on < (today := timezone.localdate()):
        ApiToken.objects.filter(pk=found.pk).update(last_active_on=today)
    vars(found)["study_slug"] = slug
    return cast(ApiToken, found)
