"""What the pages of a study have in common."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import wraps
from typing import Any, cast

from django.contrib.auth.decorators import login_required
from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.views.decorators.http import require_http_methods
from django_htmx.http import HttpResponseClientRefresh
from django_htmx.middleware import HtmxDetails

from annotation.core.errors import Conflict, Invalid, Unavailable, UserError, WouldUnblind
from annotation.core.permissions import membership_in, require_held
from annotation.core.validation import refuse_nul_in
from annotation.models import Membership, Role, Study, User
from annotation.web.closed_studies import disable_forms
from annotation.web.error_pages import error_page

Page = Callable[..., HttpResponseBase]
GET, POST, GET_POST = ("GET", "HEAD"), ("POST",), ("GET", "HEAD", "POST")


class UserRequest(HttpRequest):
    user: User
    htmx: HtmxDetails


class StudyRequest(UserRequest):
    study: Study
    membership: Membership


def page(methods: Sequence[str] = GET) -> Callable[[Page], Page]:
    """Decorates a page that needs a login. A refusal becomes a page that explains it."""

    def decorate(view: Page) -> Page:
        @login_required
        @require_http_methods(list(methods))
        @wraps(view)
        def guarded(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
            try:
                refuse_nul_in(request.path)
                return view(request, **arguments)
            except UserError as refusal:
                return error_page(request, refusal)

        return _reloading_if_logged_out(guarded)

    return decorate


def _reloading_if_logged_out(view: Page) -> Page:
    """Reload the page when a poll finds the user logged out, or the login form would appear inside it."""

    @wraps(view)
    def checked(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
        if "HTTP_HX_REQUEST" in request.META and not request.user.is_authenticated:
            return HttpResponseClientRefresh()
        return view(request, **arguments)

    return checked


def study_page(*roles: Role, methods: Sequence[str] = GET) -> Callable[[Page], Page]:
    """Admits members who hold one of the roles, or any member if none is named."""

    def decorate(view: Page) -> Page:
        @page(methods)
        @wraps(view)
        def within_study(plain: UserRequest, study: str, **arguments: Any) -> HttpResponseBase:
            request = cast(StudyRequest, plain)
            request.membership = membership_in(request.user, study)
            request.study = request.membership.study
            require_held(request.membership, *roles)
            response = view(request, **arguments)
            if request.study.closed:
                disable_forms(response)
            return response

        return within_study

    return decorate


def go_to(request: StudyRequest, name: str, *arguments: object) -> HttpResponse:
    return redirect(name, request.study.slug, *arguments)


def posted(request: HttpRequest) -> Any:
    """The data to bind a form to: None unless the request is a POST."""
    return request.POST if request.method == "POST" else None


def chose_to_unblind(request: HttpRequest) -> bool:
    """Whether the user confirmed the blindness warning, which posts back to the same address."""
    return request.POST.get("unblind") == "true"


@contextmanager
def errors_into(form: BaseForm) -> Iterator[None]:
    """Shows a service's refusal on the form, which keeps what was typed."""
    try:
        yield
    except WouldUnblind:
        raise
    except (Invalid, Conflict, Unavailable) as refusal:
        field = refusal.field if isinstance(refusal, Invalid) and refusal.field in form.fields else None
        form.add_error(field, str(refusal).removeprefix(f"{field}: "))
