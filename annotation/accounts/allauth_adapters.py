"""How django-allauth is fitted to Overread. It speaks the protocols; the pages and the rules are ours."""

from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from allauth.core.exceptions import ImmediateHttpResponse
from allauth.mfa.adapter import DefaultMFAAdapter
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from allauth.socialaccount.models import SocialApp, SocialLogin
from django.conf import settings
from django.http import HttpRequest

from annotation.accounts.views import single_sign_on
from annotation.core import keys


class Accounts(DefaultAccountAdapter):  # type: ignore[misc]
    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return False


class SecondFactor(DefaultMFAAdapter):  # type: ignore[misc]
    def encrypt(self, text: str) -> str:
        return keys.encrypt(text.encode()).decode()

    def decrypt(self, encrypted_text: str) -> str:
        return keys.decrypt(encrypted_text.encode()).decode()


class SingleSignOn(DefaultSocialAccountAdapter):  # type: ignore[misc]
    def list_apps(self, request: HttpRequest, provider: Any = None, client_id: Any = None) -> list[SocialApp]:
        method = settings.OVERREAD_OIDC_AUTH_METHOD
        names_by_profile = settings.OVERREAD_OIDC_EMAIL_CLAIM not in ("", "email")
        return [
            SocialApp(
                provider="openid_connect",
                provider_id=single_sign_on.PROVIDER,
                name=settings.OVERREAD_OIDC_NAME,
                client_id=settings.OVERREAD_OIDC_CLIENT_ID,
                secret=settings.OVERREAD_OIDC_CLIENT_SECRET,
                settings={
                    "server_url": settings.OVERREAD_OIDC_ISSUER,
                    "scope": ["openid", "email", *(["profile"] if names_by_profile else [])],
                    "token_auth_method": None if method == "auto" else method,
                    "oauth_pkce_enabled": True,
                },
            )
        ]

    def pre_social_login(self, request: HttpRequest, sociallogin: SocialLogin) -> None:
        claims, errand = sociallogin.account.extra_data, sociallogin.state["data"]
        raise ImmediateHttpResponse(single_sign_on.arrive(request, claims, errand))

    def on_authentication_error(self, request: HttpRequest, provider: Any, **facts: Any) -> None:
        raise ImmediateHttpResponse(single_sign_on.fail(request, facts.get("exception")))
