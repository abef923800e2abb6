"""The OpenAPI document, and a page that shows it with no help from the internet."""

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path
from django.views.decorators.http import require_safe
from drf_spectacular.renderers import (
    OpenApiJsonRenderer,
    OpenApiJsonRenderer2,
    OpenApiYamlRenderer,
    OpenApiYamlRenderer2,
)
from drf_spectacular.views import SpectacularAPIView


class OpenApiDocument(SpectacularAPIView):
    renderer_classes = [OpenApiJsonRenderer2, OpenApiJsonRenderer, OpenApiYamlRenderer, OpenApiYamlRenderer2]


@require_safe
@login_required
def page(request: HttpRequest) -> HttpResponse:
    return render(request, "api_documentation.html")


root_urlpatterns = [
    path("schema/", OpenApiDocument.as_view(), name="api-schema"),
    path("docs/", page, name="api-docs"),
]
