"""Which account an identity at the OpenID Connect provider opens. The provider never creates one."""

from dataclasses import dataclass

from allauth.socialaccount.models import SocialAccount
from django.conf import settings
from django.db import transaction
from django.db.models import F, QuerySet

from annotation import audit
from annotation.core.errors import Conflict, NotAllowed
from annotation.core.permissions import Actor, require_administrator
from annotation.models import User


@dataclass(frozen=True)
class Identity:
    subject: str
    # Blank unless the provider or the operator vouches for it.
    verified_email: str


def connections() -> QuerySet[SocialAccount]:
    # A subject means something only at its issuer: another provider may give the same one to someone else.
    found: QuerySet[SocialAccount] = SocialAccount.objects.filter(provider=settings.OVERREAD_OIDC_ISSUER)
    return found


def is_connected(user: User) -> bool:
    return bool(connections().filter(user=user).exists())


@transaction.atomic
def user_of(identity: Identity) -> User:
    if connection := connections().filter(uid=identity.subject).select_related("user").first():
        user: User = connection.user
        return user
    # Lowering first would let a look-alike such as the Kelvin sign pass for a K.
    email = identity.verified_email if identity.verified_email.isascii() else ""
    invited = User.objects.filter(username__iexact=email, last_login=None).first() if "@" in email else None
    if invited is None or invited.has_usable_password() or is_connected(invited):
        raise NotAllowed(
            f"No account here is connected to your {settings.OVERREAD_OIDC_NAME} login. Open the link from "
            "your study's lead, or log in with your password and connect it on your account page."
        )
    connect(user=invited, identity=identity)
    return invited


@transaction.atomic
def connect(*, user: User, identity: Identity) -> None:
    """Link a sign-on identity to an account. The caller has checked that one person holds both."""
    User.objects.select_for_update(no_key=True).get(pk=user.pk)
    name = settings.OVERREAD_OIDC_NAME
    if connections().filter(user=user).exclude(uid=identity.subject).exists():
        raise Conflict(f"This account is connected to another {name} login. An administrator can undo that.")
    connection, created = connections().get_or_create(
        provider=settings.OVERREAD_OIDC_ISSUER, uid=identity.subject, defaults={"user": user}
    )
    if connection.user_id != user.pk:
        raise Conflict(f"That {name} login is connected to another account. An administrator can undo that.")
    if created:
        audit.record(user, "user.sign_on_connected", user=user.pk)


@transaction.atomic
def disconnect(*, actor: Actor, user: User) -> None:
    require_administrator(actor)
    if not is_connected(user):
        raise Conflict(f"{user.username} does not use single sign-on.")
    connections().filter(user=user).delete()
    User.objects.filter(pk=user.pk).update(session_epoch=F("session_epoch") + 1)
    if settings.OVERREAD_OIDC_HAS_SECOND_FACTOR:
        user.api_tokens.update(second_factor=False)
    audit.record(actor, "user.sign_on_disconnected", user=user.pk)
