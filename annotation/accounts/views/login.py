"""Logging in and out. Every way in ends at `admit`, which alone decides on the second factor."""

import time
from dataclasses import asdict, dataclass

from django import forms
from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_http_methods, require_POST

from annotation.accounts import second_factor, services, sessions
from annotation.models import User
from annotation.web.pages import GET_POST, errors_into, posted

_HALFWAY = "halfway"
_HALFWAY_SECONDS = 15 * 60


@dataclass(frozen=True)
class PendingLogin:
    """A user who has given their password but not yet their code, and so is not logged in."""

    user_id: int
    auth_hash: str
    method: str
    destination: str
    since: float


def destination_of(request: HttpRequest) -> str:
    asked = request.POST.get("next") or request.GET.get("next", "")
    return asked if asked.startswith("/") and url_has_allowed_host_and_scheme(asked, None) else "/"


def admit(request: HttpRequest, user: User, *, method: str, destination: str = "/") -> HttpResponse:
    if not user.is_active:
        return refuse_login(request, "This account is disabled. An administrator can enable it.")
    has_app = second_factor.is_set_up(user)
    by_provider = not has_app and second_factor.is_left_to_provider(user)
    if by_provider and method != "oidc":
        # Or a password would be enough to set up an app, and so to pass by the provider's second factor.
        return refuse_login(request, f"This account logs in with {settings.OVERREAD_OIDC_NAME}.")
    if by_provider or not (has_app or settings.OVERREAD_REQUIRE_SECOND_FACTOR):
        sessions.start(request, user, method=method, second_factor=by_provider)
        return redirect(destination)
    if request.user.is_authenticated:
        sessions.end(request, reason="another_login")
    request.session.flush()
    request.session[_HALFWAY] = asdict(
        PendingLogin(user.pk, user.get_session_auth_hash(), method, destination, time.time())
    )
    return redirect("login-code" if has_app else "login-second-factor")


def pending_login(request: HttpRequest) -> User | None:
    if _HALFWAY not in request.session:
        return None
    state = PendingLogin(**request.session[_HALFWAY])
    user = services.unchanged_user(state.user_id, state.auth_hash)
    return user if time.time() - state.since < _HALFWAY_SECONDS else None


def finish(request: HttpRequest, user: User) -> str:
    """Complete a pending login, and return the address that the user was going to."""
    state = PendingLogin(**request.session.pop(_HALFWAY))
    sessions.start(request, user, method=state.method, second_factor=True)
    return state.destination


def refuse_login(request: HttpRequest, why: str) -> HttpResponse:
    messages.error(request, why)
    return redirect("account" if request.user.is_authenticated else "login")


class LoginForm(forms.Form):
    username = forms.CharField(
        label="User name",
        max_length=150,
        widget=forms.TextInput({"autofocus": True, "autocapitalize": "none", "autocomplete": "username"}),
    )
    password = forms.CharField(strip=False, widget=forms.PasswordInput({"autocomplete": "current-password"}))


@sensitive_post_parameters()
@require_http_methods(list(GET_POST))
def log_in(request: HttpRequest) -> HttpResponse:
    form = LoginForm(posted(request))
    if form.is_valid():
        with errors_into(form):
            name, password = form.cleaned_data["username"], form.cleaned_data["password"]
            user = services.check_password(name=name, password=password, address=sessions.address_of(request))
            return admit(request, user, method="password", destination=destination_of(request))
    return render(request, "accounts/login.html", {"form": form, "next": destination_of(request)})


@require_POST
def log_out(request: HttpRequest) -> HttpResponse:
    sessions.end(request, reason="asked")
    return redirect("login")


@require_http_methods(list(GET_POST))
def activity(request: HttpRequest) -> HttpResponse:
    """How long the session has left. A page posts here while its reader is at work."""
    left = sessions.seconds_left(request) if request.user.is_authenticated else 0
    return JsonResponse({"user": request.user.pk, "seconds_left": left})


root_urlpatterns = [
    path("login/", log_in, name="login"),
    path("logout/", log_out, name="logout"),
    path("account/activity/", activity, name="activity"),
]
