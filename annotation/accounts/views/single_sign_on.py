"""The trip to the OpenID Connect provider, and the way back."""

import logging
import secrets
from collections.abc import Mapping
from typing import Any
from urllib.parse import urlsplit

from allauth.socialaccount.adapter import get_adapter
from allauth.socialaccount.providers.openid_connect.views import callback
from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path, re_path
from django.views.decorators.http import require_GET, require_POST
from requests import RequestException

from annotation.accounts import lockouts, second_factor, services, sessions, single_sign_on
from annotation.accounts.views import login
from annotation.core.errors import Conflict, UserError
from annotation.models import User
from annotation.web.pages import POST, UserRequest, page

PROVIDER = "oidc"
# A provider that cannot be reached, or whose replies lack what the standard demands.
_PROVIDER_FAULTS = (RequestException, KeyError, ValueError)

logger = logging.getLogger(__name__)


def _fault_in_settings() -> str:
    issuer = urlsplit(settings.OVERREAD_OIDC_ISSUER)
    if not settings.OVERREAD_OIDC_ISSUER:
        return "Single sign-on is not set up on this server. Log in with your password."
    # In the code flow, it is the connection to the provider that vouches for the ID token.
    if issuer.scheme != "https" and issuer.hostname not in ("localhost", "127.0.0.1", "::1"):
        return "Single sign-on is off until the operator makes OVERREAD_OIDC_ISSUER an https:// address."
    if not settings.OVERREAD_OIDC_CLIENT_ID:
        return "Single sign-on is off until the server's operator sets OVERREAD_OIDC_CLIENT_ID."
    return ""


def redirect_to_provider(request: HttpRequest, connecting: User | None = None) -> HttpResponse:
    """Start a single sign-on. `connecting` is an account to link, proved by its session or its link."""
    if fault_in_settings := _fault_in_settings():
        return login.refuse_login(request, fault_in_settings)
    errand: dict[str, Any] = {"nonce": secrets.token_urlsafe(), "destination": login.destination_of(request)}
    parameters = {"nonce": errand["nonce"]}
    if connecting:
        errand["connecting"] = [connecting.pk, connecting.get_session_auth_hash()]
    if connecting or request.session.get(sessions.JUST_LOGGED_OUT):
        # On a shared computer, the provider may still remember whoever sat there last.
        parameters["prompt"] = "login"
    try:
        provider = get_adapter().get_provider(request, PROVIDER)
        address = provider.redirect(request, "login", data=errand, auth_params=parameters).url
    except _PROVIDER_FAULTS as fault:
        return fail(request, fault)
    # The content security policy lets no form lead to another site, even by a redirect.
    return render(request, "accounts/departure.html", {"address": address})


def arrive(request: HttpRequest, claims: Mapping[str, Any], errand: Mapping[str, Any]) -> HttpResponse:
    """Log in a user who is back from the provider. allauth has checked the state and the ID token."""
    token, profile = claims["id_token"], claims["userinfo"]
    if token.get("nonce") != errand["nonce"] or token["sub"] != profile["sub"]:
        return fail(request, ValueError("The ID token is not the one that was asked for."))
    identity = single_sign_on.Identity(str(token["sub"]), _verified_email(token) or _verified_email(profile))
    try:
        if "connecting" in errand:
            user = services.unchanged_user(*errand["connecting"])
            if user is None:
                raise Conflict("The account changed meanwhile. Start again.")
            if user != request.user and second_factor.is_set_up(user):
                # The connection would outlast the link, and no code has been given for it.
                raise Conflict("This account has a second factor. Log in first, and then connect it.")
            single_sign_on.connect(user=user, identity=identity)
            if user == request.user:
                messages.success(request, f"You can now log in with {settings.OVERREAD_OIDC_NAME}.")
                return redirect("account")
        else:
            user = single_sign_on.user_of(identity)
    except UserError as refusal:
        return _turn_away(request, str(refusal))
    return login.admit(request, user, method="oidc", destination=errand["destination"])


def _verified_email(claims: Mapping[str, Any]) -> str:
    """Entra ID never says `email_verified`, so the operator may name a claim that people cannot edit."""
    trusted = settings.OVERREAD_OIDC_EMAIL_CLAIM
    if trusted and not (trusted == "email" and claims.get("email_verified") is False):
        return str(claims.get(trusted) or "")
    # Entra ID sends the optional `xms_edov` if the address is in a domain that the tenant has verified.
    verified = claims.get("email_verified", claims.get("xms_edov")) is True
    return str(claims.get("email") or "") if verified else ""


def fail(request: HttpRequest, fault: Exception | None) -> HttpResponse:
    name = settings.OVERREAD_OIDC_NAME
    if fault is None:
        return _turn_away(request, f"Logging in with {name} was cancelled, or took too long. Try again.")
    logger.warning("Single sign-on failed. Check the OVERREAD_OIDC_ settings.", exc_info=fault)
    return _turn_away(
        request, f"Logging in with {name} failed. Try again; if it fails again, tell the server's operator."
    )


def _turn_away(request: HttpRequest, why: str) -> HttpResponse:
    lockouts.record_failed_sign_on(address=sessions.address_of(request))
    return login.refuse_login(request, why)


@require_POST
def log_in(request: HttpRequest) -> HttpResponse:
    return redirect_to_provider(request)


@page(POST)
def connect(request: UserRequest) -> HttpResponse:
    return redirect_to_provider(request, request.user)


@require_GET
def return_from_provider(request: HttpRequest, provider_id: str) -> HttpResponse:
    if fault_in_settings := _fault_in_settings():
        return login.refuse_login(request, fault_in_settings)
    try:
        response: HttpResponse = callback(request, provider_id)
    except _PROVIDER_FAULTS as fault:
        return fail(request, fault)
    return response


root_urlpatterns = [
    path("login/oidc/", log_in, name="sign-on"),
    # allauth finds the way back by this name and argument.
    re_path(
        rf"^login/(?P<provider_id>{PROVIDER})/callback/$",
        return_from_provider,
        name="openid_connect_callback",
    ),
    path("account/oidc/", connect, name="sign-on-connect"),
]
