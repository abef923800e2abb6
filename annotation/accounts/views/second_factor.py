"""The second step of logging in, and setting it up."""

import base64
import re
import secrets
from typing import Any

from allauth.mfa.adapter import get_adapter
from django import forms
from django.conf import settings
from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.views.decorators.http import require_http_methods

from annotation.accounts import second_factor, sessions
from annotation.accounts.views import login
from annotation.models import User
from annotation.web.idempotency import shown_once
from annotation.web.pages import GET_POST, UserRequest, errors_into, page, posted

_NONCE = "second_factor_nonce"


def _code_field(label: str, help_text: str = "", **attributes: Any) -> forms.CharField:
    widget = forms.TextInput({"autocomplete": "one-time-code", "inputmode": "numeric", **attributes})
    return forms.CharField(label=label, help_text=help_text, max_length=40, widget=widget)


class CodeForm(forms.Form):
    code = _code_field("Code", "From your authenticator app, or one of your recovery codes.", autofocus=True)


class NewAppForm(forms.Form):
    code = _code_field("Code that the app shows")


class ReplacementForm(NewAppForm):
    old_code = _code_field("Code from your old app", "Or one of your recovery codes.")


@require_http_methods(list(GET_POST))
def ask_for_code(request: HttpRequest) -> HttpResponse:
    user = login.pending_login(request)
    if user is None:
        return redirect("login")
    form = CodeForm(posted(request))
    if form.is_valid():
        with errors_into(form):
            second_factor.check_code(user=user, address=sessions.address_of(request), **form.cleaned_data)
            return redirect(login.finish(request, user))
    return render(request, "accounts/code.html", {"form": form})


@require_http_methods(list(GET_POST))
def set_up_to_log_in(request: HttpRequest) -> HttpResponse:
    user = login.pending_login(request)
    if user is None or second_factor.is_set_up(user):
        return redirect("login")
    form = NewAppForm(posted(request))
    if codes := _set_up(request, user, form):
        return _codes_page(request, codes, login.finish(request, user))
    return _set_up_page(request, user, form)


@page(GET_POST)
def set_up(request: UserRequest) -> HttpResponse:
    form = (ReplacementForm if second_factor.is_set_up(request.user) else NewAppForm)(posted(request))
    if codes := _set_up(request, request.user, form):
        update_session_auth_hash(request, request.user)
        request.session[sessions.PASSED_SECOND_FACTOR] = True
        return _codes_page(request, codes, reverse("account"))
    return _set_up_page(request, request.user, form)


def _secret(request: HttpRequest) -> str:
    return second_factor.secret_from(request.session.setdefault(_NONCE, secrets.token_hex()))


def _set_up(request: HttpRequest, user: User, form: NewAppForm) -> list[str]:
    if form.is_valid():
        with errors_into(form):
            address = sessions.address_of(request)
            codes = second_factor.set_up(
                user=user, secret=_secret(request), address=address, **form.cleaned_data
            )
            del request.session[_NONCE]
            return codes
    return []


def _set_up_page(request: HttpRequest, user: User, form: NewAppForm) -> HttpResponse:
    secret, adapter = _secret(request), get_adapter()
    picture = adapter.build_totp_svg(adapter.build_totp_url(user, secret))
    context = {
        "form": form,
        "key": " ".join(re.findall("....", secret)),
        "picture": base64.b64encode(picture.encode()).decode(),
    }
    return render(request, "accounts/second_factor_set_up.html", context)


def _codes_page(request: HttpRequest, codes: list[str], destination: str) -> HttpResponse:
    context = {"codes": codes, "destination": destination}
    return shown_once(render(request, "accounts/recovery_codes.html", context))


@page(GET_POST)
def manage(request: UserRequest) -> HttpResponse:
    user = request.user
    if not second_factor.is_set_up(user):
        return redirect("second-factor-set-up")
    form = CodeForm(posted(request))
    if form.is_valid():
        with errors_into(form):
            code, address = form.cleaned_data["code"], sessions.address_of(request)
            if "turn_off" not in request.POST:
                codes = second_factor.renew_recovery_codes(user=user, code=code, address=address)
                return _codes_page(request, codes, reverse("account"))
            second_factor.turn_off(user=user, code=code, address=address)
            update_session_auth_hash(request, user)
            request.session[sessions.PASSED_SECOND_FACTOR] = False
            messages.success(request, "Your second factor is off.")
            return redirect("account")
    context = {"form": form, "required": settings.OVERREAD_REQUIRE_SECOND_FACTOR}
    return render(request, "accounts/second_factor.html", context)


root_urlpatterns = [
    path("login/code/", ask_for_code, name="login-code"),
    path("login/second-factor/", set_up_to_log_in, name="login-second-factor"),
    path("account/second-factor/", manage, name="second-factor"),
    path("account/second-factor/set-up/", set_up, name="second-factor-set-up"),
]
