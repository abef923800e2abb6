from typing import Any

from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request

from annotation.accounts import tokens
from annotation.core.errors import NotAllowed
from annotation.models import ApiToken, User


class OutOfScope(NotAllowed):
    code = "out_of_scope"


class BearerAuthentication(BaseAuthentication):
    """Authenticates API tokens. It checks their scope too, so that no route can forget to."""

    def authenticate(self, request: Request) -> tuple[User, ApiToken] | None:
        scheme, _, presented = request.META.get("HTTP_AUTHORIZATION", "").partition(" ")
        if scheme.lower() != "bearer":
            return None
        try:
            token = tokens.authenticate(presented.strip())
        except tokens.Unusable as refusal:
            raise AuthenticationFailed(str(refusal)) from None
        if token.scope == ApiToken.Scope.READ and request.method not in SAFE_METHODS:
            raise OutOfScope("This token can only read. Make one with the write scope on your account page.")
        study = getattr(token, "study_slug", None)
        if token.study_id and not _stays_within(request, study):
            raise OutOfScope(f"This token works only within {study}. This needs one for all studies.")
        return token.user, token

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


def _stays_within(request: Request, study: str | None) -> bool:
    route = request.resolver_match
    assert route is not None
    # A set-password link opens a whole account, whichever study it is asked for in.
    within = route.kwargs.get("study") == study and route.url_name != "api-member-link"
    return within or route.url_name == "api-schema"


class BearerDocumentation(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class = BearerAuthentication
    name = "token"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}
