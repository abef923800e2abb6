import re
from typing import Any

from django.http import HttpResponse
from django.shortcuts import render

from annotation.models import Role
from annotation.web.pages import StudyRequest

RESULTS = (Role.LEAD, Role.ANALYST)


def show(request: StudyRequest, template: str, **context: Any) -> HttpResponse:
    """Render a page, with status 400 if its form was refused."""
    refused = any(getattr(value, "errors", None) for name, value in context.items() if name.endswith("form"))
    context["is_lead"] = request.membership.holds(Role.LEAD)
    return render(request, f"modeling/{template}.html", context, status=400 if refused else 200)


def entries(typed: str) -> list[str]:
    """A list as people type or paste it: by lines, commas, semicolons or tabs."""
    return [entry.strip() for entry in re.split(r"[\r\n,;\t]", typed) if entry.strip()]
