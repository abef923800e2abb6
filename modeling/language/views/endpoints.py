"""The administrator's pages of language models."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path

from annotation.core.permissions import require_administrator
from annotation.web.pages import GET_POST, UserRequest, errors_into, page, posted
from modeling.language import endpoints
from modeling.models import Endpoint


class SettingsForm(forms.Form):
    key = forms.CharField(
        required=False,
        widget=forms.PasswordInput({"autocomplete": "off"}),
        help_text="It is stored encrypted, and never shown again. A local server may need none.",
    )
    context_tokens = forms.IntegerField(
        label="Context, in tokens",
        help_text="What the server is really set to hold. Longer reports are not sent. Ollama holds 4,096 "
        "unless it is told otherwise, and cuts the rest without a word.",
    )
    reply_tokens = forms.IntegerField(
        label="Longest reply, in tokens", help_text="A reasoning model needs several thousand."
    )
    concurrency = forms.IntegerField(label="Requests at once")
    timeout_seconds = forms.IntegerField(label="Seconds to wait for a reply")
    reasoning = forms.BooleanField(label="It is a reasoning model of OpenAI or Azure", required=False)


class NewEndpointForm(SettingsForm):
    name = forms.CharField(help_text="What leads choose it by: letters, digits and hyphens.")
    url = forms.CharField(label="Address", help_text="Such as http://localhost:8080/v1.")
    model = forms.CharField(help_text="As the server names it. On Azure, the deployment's name.")
    field_order = ("name", "url", "model")


class EndpointForm(SettingsForm):
    enabled = forms.BooleanField(label="Reports may be sent to it", required=False)
    remove_key = forms.BooleanField(label="Remove the stored key", required=False)
    field_order = ("enabled", "key", "remove_key")


def _settings_of(endpoint: Endpoint) -> dict[str, object]:
    return {name: getattr(endpoint, name) for name in endpoints.SETTINGS}


@page(GET_POST)
def endpoint_list(request: UserRequest) -> HttpResponse:
    require_administrator(request.user)
    form = NewEndpointForm(posted(request), initial=_settings_of(Endpoint()))
    if form.is_valid():
        with errors_into(form):
            added = endpoints.add_endpoint(actor=request.user, **form.cleaned_data)
            messages.success(request, f"Leads can now choose {added.name}.")
            return redirect("endpoints")
    context = {"form": form, "endpoints": Endpoint.objects.order_by("name")}
    return render(request, "modeling/endpoints.html", context, status=400 if form.errors else 200)


@page(GET_POST)
def endpoint_detail(request: UserRequest, endpoint: str) -> HttpResponse:
    require_administrator(request.user)
    found = endpoints.endpoint_named(endpoint)
    form = EndpointForm(posted(request), initial=_settings_of(found))
    form.fields["key"].help_text = (
        "Leave it empty to keep the stored key." if found.sealed_key else "It has none."
    )
    if form.is_valid():
        with errors_into(form):
            given = dict(form.cleaned_data)
            given["key"] = "" if given.pop("remove_key") else given["key"] or None
            endpoints.change_endpoint(actor=request.user, endpoint=found, **given)
            messages.success(request, f"The settings of {found.name} are saved.")
            return redirect("endpoints")
    context = {"form": form, "endpoint": found}
    return render(request, "modeling/endpoint.html", context, status=400 if form.errors else 200)


root_urlpatterns = [
    path("language-models/", endpoint_list, name="endpoints"),
    path("language-models/<slug:endpoint>/", endpoint_detail, name="endpoint"),
]
