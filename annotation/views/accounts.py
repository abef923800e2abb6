"""Logging in, one-time links, and a person's own account."""

from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth import login, password_validation, update_session_auth_hash
from django.contrib.auth import views as auth_views
from django.contrib.auth.forms import AuthenticationForm, PasswordChangeForm, SetPasswordForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_http_methods

from annotation.models import User
from annotation.refusals import Refusal
from annotation.services import accounts, audit
from annotation.views.base import GET_POST, POST, UserRequest, page, posted, refusals_into
from annotation.views.errors import refusal_page

_PASSWORD_ADVICE = "At least ten characters, and not a common password."


class LoginForm(AuthenticationForm):
    error_messages = {**AuthenticationForm.error_messages, "invalid_login": "Wrong user name or password."}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["username"].label = "User name"

    def clean_username(self) -> str:
        typed: str = self.cleaned_data["username"]
        user = accounts.find_user(typed)
        return user.username if user else typed


class Login(auth_views.LoginView):
    template_name = "accounts/login.html"
    form_class = LoginForm

    def form_valid(self, form: AuthenticationForm) -> HttpResponse:
        audit.record(form.get_user(), "user.logged_in")
        return super().form_valid(form)


class NewPasswordForm(SetPasswordForm):  # type: ignore[type-arg]
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["new_password1"].help_text = _PASSWORD_ADVICE
        self.fields["new_password2"].help_text = ""
        self.fields["new_password2"].label = "New password again"

    def save(self, commit: bool = True) -> Any:
        accounts.set_password(user=self.user, password=self.cleaned_data["new_password1"])
        return self.user


class ChangePasswordForm(NewPasswordForm, PasswordChangeForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["old_password"].widget.attrs.pop("autofocus")


class SetPassword(auth_views.PasswordResetConfirmView):
    template_name = "accounts/set_password.html"
    form_class = NewPasswordForm
    post_reset_login = True
    success_url = "/"


class AdministratorForm(forms.Form):
    username = forms.CharField(label="User name", max_length=150)
    password = forms.CharField(
        strip=False, help_text=_PASSWORD_ADVICE, widget=forms.PasswordInput({"autocomplete": "new-password"})
    )
    again = forms.CharField(
        label="Password again", strip=False, widget=forms.PasswordInput({"autocomplete": "new-password"})
    )

    def clean_password(self) -> str:
        password: str = self.cleaned_data["password"]
        password_validation.validate_password(password, User(username=self.cleaned_data.get("username", "")))
        return password

    def clean_again(self) -> None:
        if self.cleaned_data["again"] != self.data.get("password"):
            raise forms.ValidationError("The two passwords differ.")


@require_http_methods(list(GET_POST))
def setup(request: HttpRequest, token: str) -> HttpResponse:
    form = AdministratorForm(posted(request))
    try:
        accounts.check_setup_token(token)
        if form.is_valid():
            with refusals_into(form):
                name, password = form.cleaned_data["username"], form.cleaned_data["password"]
                login(request, accounts.create_first_administrator(token=token, name=name, password=password))
                return redirect("home")
    except Refusal as refusal:
        return refusal_page(request, refusal)
    return render(request, "accounts/setup.html", {"form": form})


@page(GET_POST)
def account(request: UserRequest) -> HttpResponse:
    form = ChangePasswordForm(request.user, posted(request))
    if form.is_valid():
        update_session_auth_hash(request, form.save())
        messages.success(request, "Your password is changed.")
        return redirect("account")
    return _account_page(request, form)


@page(POST)
def new_token(request: UserRequest) -> HttpResponse:
    token = accounts.create_token(actor=request.user, user=request.user)
    return _account_page(request, ChangePasswordForm(request.user), token)


@page(POST)
def revoke_token(request: UserRequest, token: int) -> HttpResponse:
    accounts.revoke_token(actor=request.user, token_id=token)
    return redirect("account")


def _account_page(request: UserRequest, form: ChangePasswordForm, new_token: str = "") -> HttpResponse:
    tokens = request.user.api_tokens.filter(revoked_at=None).order_by("-pk")
    return render(request, "accounts/account.html", {"form": form, "tokens": tokens, "new_token": new_token})


urlpatterns = [
    path("login/", Login.as_view(), name="login"),
    path("logout/", auth_views.LogoutView.as_view(), name="logout"),
    path("setup/<str:token>/", setup, name="setup"),
    path("set-password/<uidb64>/<token>/", SetPassword.as_view(), name="set-password"),
    path("account/", account, name="account"),
    path("account/tokens/", new_token, name="token-new"),
    path("account/tokens/<int:token>/revoke/", revoke_token, name="token-revoke"),
]
