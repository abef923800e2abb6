"""One-time links, and a person's own account."""

from typing import Any

from django import forms
from django.conf import settings
from django.contrib import messages
from django.contrib.auth import password_validation, update_session_auth_hash
from django.contrib.auth import views as auth_views
from django.contrib.auth.forms import PasswordChangeForm, SetPasswordForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_http_methods

from annotation.accounts import second_factor, services, sessions, single_sign_on, tokens
from annotation.accounts.views.login import admit
from annotation.accounts.views.single_sign_on import redirect_to_provider
from annotation.core.errors import UserError
from annotation.models import ApiToken, Study, User
from annotation.web.error_pages import error_page
from annotation.web.idempotency import shown_once
from annotation.web.pages import GET_POST, POST, UserRequest, errors_into, page, posted

_PASSWORD_ADVICE = "At least ten characters, and not a common password."


class NewPasswordForm(SetPasswordForm):  # type: ignore[type-arg]
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["new_password1"].help_text = _PASSWORD_ADVICE
        self.fields["new_password2"].help_text = ""
        self.fields["new_password2"].label = "New password again"

    def save(self, commit: bool = True) -> Any:
        services.set_password(user=self.user, password=self.cleaned_data["new_password1"])
        return self.user


class ChangePasswordForm(NewPasswordForm, PasswordChangeForm):
    def __init__(self, request: UserRequest, data: Any = None) -> None:
        super().__init__(request.user, data)
        self.address = sessions.address_of(request)
        self.fields["old_password"].widget.attrs.pop("autofocus")

    def clean_old_password(self) -> str:
        """Check the old password, counting a wrong one like a failed login."""
        password: str = self.cleaned_data["old_password"]
        try:
            services.check_password(name=self.user.username, password=password, address=self.address)
        except UserError as refusal:
            raise forms.ValidationError(str(refusal).replace("user name or ", "")) from None
        return password


class SetPassword(auth_views.PasswordResetConfirmView):
    template_name = "accounts/set_password.html"
    form_class = NewPasswordForm
    token_generator = services.link_tokens
    success_url = "/"

    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if "single_sign_on" in request.POST:
            return redirect_to_provider(request, self.user)
        return super().post(request, *args, **kwargs)

    def form_valid(self, form: NewPasswordForm) -> HttpResponse:
        super().form_valid(form)
        return admit(self.request, form.user, method="link")


class AdministratorForm(forms.Form):
    username = forms.CharField(
        label="User name",
        max_length=150,
        help_text="To log in with, so no spaces. You can add a name such as Dr Lee on your account's page.",
    )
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
        services.check_setup_token(token)
        if form.is_valid():
            with errors_into(form):
                name, password = form.cleaned_data["username"], form.cleaned_data["password"]
                user = services.create_first_administrator(token=token, name=name, password=password)
                return admit(request, user, method="link")
    except UserError as refusal:
        return error_page(request, refusal)
    return render(request, "accounts/setup.html", {"form": form})


class NameForm(forms.Form):
    name = forms.CharField(
        label="Display name", max_length=150, required=False, help_text="What pages call you, such as Dr Lee."
    )


class TokenForm(forms.Form):
    label = forms.CharField(label="What it is for", max_length=80, required=False)
    scope = forms.ChoiceField(choices=ApiToken.Scope.choices, required=False)
    study = forms.ModelChoiceField(Study.objects.none(), empty_label="All of mine", required=False)
    days = forms.IntegerField(label="Days it lasts", min_value=1, initial=tokens.usual_days, required=False)

    def __init__(self, user: User, data: Any = None) -> None:
        super().__init__(data)
        studies: Any = self.fields["study"]
        studies.queryset = Study.objects.filter(memberships__user=user, memberships__active=True)
        studies.label_from_instance = lambda study: study.title
        self.fields["days"].widget.attrs["max"] = settings.OVERREAD_TOKEN_MAX_DAYS

    def clean_scope(self) -> str:
        return str(self.cleaned_data["scope"] or ApiToken.Scope.READ)


@page(GET_POST)
def account(request: UserRequest) -> HttpResponse:
    form = ChangePasswordForm(request, posted(request))
    if form.is_valid():
        update_session_auth_hash(request, form.save())
        messages.success(request, "Your password is changed.")
        return redirect("account")
    return _account_page(request, form=form)


@page(POST)
def display_name(request: UserRequest) -> HttpResponse:
    form = NameForm(request.POST)
    if form.is_valid():
        with errors_into(form):
            services.set_display_name(actor=request.user, user=request.user, **form.cleaned_data)
            messages.success(request, "Your name is saved.")
            return redirect("account")
    return _account_page(request, name_form=form)


@page(POST)
def new_token(request: UserRequest) -> HttpResponse:
    form = TokenForm(request.user, request.POST)
    if form.is_valid():
        with errors_into(form):
            token = services.create_token(actor=request.user, user=request.user, **form.cleaned_data)
            return shown_once(_account_page(request, new_token=token))
    return _account_page(request, token_form=form)


@page(POST)
def revoke_token(request: UserRequest, token: int) -> HttpResponse:
    if tokens.revoke(actor=request.user, user=request.user, token_id=token):
        messages.success(request, "The token is revoked.")
    return redirect("account")


def token_rows(user: User) -> list[tuple[ApiToken, str]]:
    return [(token, tokens.why_unusable(token)) for token in tokens.unrevoked(user)]


def _account_page(request: UserRequest, **shown: object) -> HttpResponse:
    user = request.user
    context = {
        "form": ChangePasswordForm(request),
        "name_form": NameForm(initial={"name": user.get_full_name()}),
        "token_form": TokenForm(user),
        "tokens": token_rows(user),
        "second_factor": second_factor.is_set_up(user),
        "recovery_codes_left": second_factor.recovery_codes_left(user),
        "connected": single_sign_on.is_connected(user),
    }
    return render(request, "accounts/account.html", context | shown)


root_urlpatterns = [
    path("setup/<str:token>/", setup, name="setup"),
    path("set-password/<uidb64>/<token>/", SetPassword.as_view(), name="set-password"),
    path("account/", account, name="account"),
    path("account/name/", display_name, name="account-name"),
    path("account/tokens/", new_token, name="token-new"),
    path("account/tokens/<int:token>/revoke/", revoke_token, name="token-revoke"),
]
