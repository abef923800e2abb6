import re
from urllib.parse import urlsplit

from django import forms
from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path

from annotation.accounts import services as accounts
from annotation.core.permissions import may_issue_link
from annotation.models import Role, User
from annotation.search.stranded import batches_short_of_readers, stranded
from annotation.studies import members
from annotation.web.idempotency import shown_once
from annotation.web.pages import GET_POST, POST, StudyRequest, errors_into, go_to, posted, study_page

_ROLES = [
    (Role.ANNOTATOR, "Annotator: reads reports, blind"),
    (Role.ADJUDICATOR, "Adjudicator: settles disputes"),
    (Role.ANALYST, "Analyst: sees results, and exports"),
    (Role.LEAD, "Lead: runs the study, and may see originals"),
]


class InvitationForm(forms.Form):
    username = forms.CharField(
        label="Name or user name",
        max_length=150,
        help_text="A name such as Dr Lee. If they have an account here already, give its user name.",
    )
    roles = forms.MultipleChoiceField(
        choices=_ROLES, initial=[Role.ANNOTATOR], widget=forms.CheckboxSelectMultiple
    )


class MemberForm(forms.Form):
    roles = forms.MultipleChoiceField(choices=_ROLES, widget=forms.CheckboxSelectMultiple)
    quota = forms.IntegerField(
        required=False,
        min_value=0,
        max_value=members.MAX_QUOTA,
        help_text="The most reports that they are given. Leave it blank for no limit.",
    )
    retire_answers = forms.BooleanField(
        label="Retire their answers",
        required=False,
        help_text="For someone who stops annotating. Their answers stay on record but no longer count, "
        "and other readers get those reports. Rulings stand. This cannot be undone.",
    )


@study_page(Role.LEAD, methods=GET_POST)
def member_list(request: StudyRequest) -> HttpResponse:
    form = InvitationForm(posted(request))
    if form.is_valid():
        with errors_into(form):
            user = _invite(request, form.cleaned_data["username"], form.cleaned_data["roles"])
            if accounts.awaits_invitation(user) and may_issue_link(request.user, user):
                return _link_page(request, user)
            messages.success(
                request, f"{user.display_name} has an account already, and will find the study there."
            )
            return go_to(request, "members")
    listed = request.study.memberships.select_related("user").order_by("-active", "user__username")
    context = {
        "form": form,
        "members": listed,
        "invited": [member for member in listed if accounts.awaits_invitation(member.user)],
        "stranded": (count := stranded(request.study).count()),
        "short_batches": count and batches_short_of_readers(request.study),
    }
    return render(request, "members/list.html", context)


@transaction.atomic
def _invite(request: StudyRequest, typed: str, roles: list[str]) -> User:
    """Add a member. What cannot be a user name is the display name of a new account."""
    is_user_name = re.search(User.username_validator.regex, typed)
    name = typed if is_user_name else accounts.user_name_for(typed)
    user = members.add_member(actor=request.user, study=request.study, name=name, roles=roles).user
    if not is_user_name:
        accounts.set_display_name(actor=request.user, user=user, name=typed)
    return user


@study_page(Role.LEAD, methods=GET_POST)
def detail(request: StudyRequest, member: int) -> HttpResponse:
    found = get_object_or_404(request.study.memberships, pk=member)
    form = MemberForm(posted(request), initial={"roles": found.roles, "quota": found.quota})
    if form.is_valid():
        with errors_into(form):
            removed, name = "remove" in request.POST, found.user.display_name
            active = not removed and (found.active or "add_back" in request.POST)
            members.update_member(
                actor=request.user, study=request.study, membership=found, active=active, **form.cleaned_data
            )
            messages.success(
                request,
                f"{name} is removed from the study." if removed else f"The changes to {name} are saved.",
            )
            stepped_down = found.user == request.user and not found.holds(Role.LEAD)
            return redirect("home") if stepped_down else go_to(request, "members")
        # A refused change was rolled back, but is still on the instance.
        found.refresh_from_db()
    context = {"form": form, "member": found, "may_issue_link": may_issue_link(request.user, found.user)}
    return render(request, "members/detail.html", context)


@study_page(Role.LEAD, methods=POST)
def link(request: StudyRequest, member: int) -> HttpResponse:
    return _link_page(request, get_object_or_404(request.study.memberships, pk=member).user)


def _link_page(request: StudyRequest, user: User) -> HttpResponse:
    address = request.build_absolute_uri(accounts.issue_password_link(actor=request.user, user=user))
    only_here = urlsplit(address).hostname in ("localhost", "127.0.0.1", "::1")
    context = {"person": user, "address": address, "only_here": only_here}
    return shown_once(render(request, "members/link.html", context))


urlpatterns = [
    path("members/", member_list, name="members"),
    path("members/<int:member>/", detail, name="member"),
    path("members/<int:member>/link/", link, name="member-link"),
]
