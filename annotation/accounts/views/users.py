"""The administrator's pages: every account on the server, and the cures for each."""

from collections.abc import Callable
from functools import partial

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path

from annotation.accounts import lockouts, second_factor, services, single_sign_on, tokens
from annotation.accounts.queries import accounts_of
from annotation.accounts.views.account import token_rows
from annotation.core.errors import Invalid
from annotation.core.permissions import require_administrator
from annotation.models import User
from annotation.web.idempotency import shown_once
from annotation.web.pages import GET_POST, UserRequest, page

_ACTIONS: dict[str, tuple[Callable[..., object], str]] = {
    "unlock": (lockouts.lift, "The lock-out is lifted."),
    "reset-second-factor": (second_factor.reset, "Their second factor, sessions and tokens are gone."),
    "disconnect": (single_sign_on.disconnect, "Single sign-on is disconnected."),
    "revoke-tokens": (tokens.revoke_all, "Their tokens are revoked."),
    "disable": (partial(services.set_enabled, enabled=False), "The account is disabled."),
    "enable": (partial(services.set_enabled, enabled=True), "The account is enabled."),
}


@page()
def user_list(request: UserRequest) -> HttpResponse:
    require_administrator(request.user)
    return render(request, "accounts/users.html", {"accounts": accounts_of(User.objects.all())})


@page(GET_POST)
def user_detail(request: UserRequest, user: int) -> HttpResponse:
    require_administrator(request.user)
    person, link = get_object_or_404(User, pk=user), ""
    if request.POST.get("action") == "link":
        link = request.build_absolute_uri(services.issue_password_link(actor=request.user, user=person))
    elif request.method == "POST":
        if request.POST.get("action") not in _ACTIONS:
            raise Invalid("There is no such action. Go back, and press one of the page's buttons.")
        act, done = _ACTIONS[request.POST["action"]]
        act(actor=request.user, user=person)
        messages.success(request, done)
        return redirect("user", user)
    [account] = accounts_of(User.objects.filter(pk=user))
    context = {"account": account, "tokens": token_rows(person), "link": link}
    return shown_once(render(request, "accounts/user.html", context))


root_urlpatterns = [
    path("users/", user_list, name="users"),
    path("users/<int:user>/", user_detail, name="user"),
]
