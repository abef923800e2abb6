"""What the routes under a study have in common."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any, TypeVar

from django.db.models import Model, QuerySet
from django.http import HttpResponse, QueryDict
from drf_spectacular.utils import OpenApiParameter
from rest_framework import serializers
from rest_framework.exceptions import NotFound
from rest_framework.pagination import Cursor, CursorPagination
from rest_framework.parsers import MultiPartParser
from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotation.core.errors import Invalid
from annotation.core.permissions import membership_in, require_held
from annotation.core.validation import refuse_nul_in
from annotation.models import Membership, Role, Study, User
from annotation.web import api_ignored, idempotency
from annotation.web.api_errors import ErrorSerializer
from annotation.web.api_limits import limit_work
from annotation.web.api_parsing import check_kinds, check_not_blank

Serializer = serializers.Serializer[Any]
Row = TypeVar("Row", bound=Model)

UNBLIND = OpenApiParameter(
    "unblind", bool, description="Go on, although you could still read some of these reports blind."
)


def replies(*errors: int, **successes: Any) -> dict[int, Any]:
    """For `extend_schema`: `replies(409, ok=Serializer)`. The errors that any route can give are added."""
    statuses = {"ok": 200, "created": 201, "accepted": 202, "empty": 204}
    refusals = dict.fromkeys((400, 401, 403, 404, *errors), ErrorSerializer)
    return {statuses[name]: serializer_class for name, serializer_class in successes.items()} | refusals


class _Repeated(Exception):
    def __init__(self, reply: HttpResponse) -> None:
        self.reply = reply


class View(APIView):
    # Whether a write's reply holds report text, which must not be kept for a repeat, as it may be erased
    # meanwhile. Such a write has to be safe to repeat by its nature.
    replies_with_text = False
    ignored: tuple[str, ...] = ()

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        refuse_nul_in(request.path)
        # An upload waits for `body`, so that it is not read before its sender's role is checked.
        if self._has_key and not self._takes_uploads:
            is_json = request.content_type.startswith("application/json")
            self._stop_if_repeated(request.data if is_json else request.META.get("CONTENT_LENGTH") or "0")
        self.ignore(api_ignored.outside_route(type(self), request))

    @property
    def _has_key(self) -> bool:
        return idempotency.HEADER in self.request.headers and self.takes_key(str(self.request.method))

    @property
    def _takes_uploads(self) -> bool:
        return MultiPartParser in self.parser_classes

    def _stop_if_repeated(self, content: object) -> None:
        if reply := idempotency.repeated_call(self.request._request, self.actor.pk, content):
            raise _Repeated(reply)

    def ignore(self, names: Iterable[str]) -> None:
        """Call before any change, with the parts of the request that will have no effect."""
        self.ignored = (*self.ignored, *names)
        if self.ignored and api_ignored.is_strict(self.request):
            listed = api_ignored.listed(self.ignored)
            raise api_ignored.Unused(
                f"This would be ignored, so nothing was done: {listed}.", self.ignored[0]
            )

    def finalize_response(self, request: Request, response: Any, *args: Any, **kwargs: Any) -> Any:
        if self.ignored:
            response.setdefault(api_ignored.HEADER, api_ignored.listed(self.ignored))
        return super().finalize_response(request, response, *args, **kwargs)

    def takes_key(self, method: str) -> bool:
        return method not in SAFE_METHODS and not self.replies_with_text

    def handle_exception(self, exc: Exception) -> Any:
        return exc.reply if isinstance(exc, _Repeated) else super().handle_exception(exc)

    @property
    def actor(self) -> User:
        assert isinstance(self.request.user, User)
        return self.request.user

    def body(self, serializer_class: type[Serializer], **options: Any) -> Any:
        serializer = serializer_class(data=self.request.data, **options)
        if self._has_key and self._takes_uploads:
            self._stop_if_repeated(idempotency.entered(self.request._request))
        limit_work(serializer, self.request.data)
        serializer.is_valid(raise_exception=True)
        if not isinstance(self.request.data, QueryDict):
            check_kinds(serializer, self.request.data)
        self.ignore(api_ignored.outside_shape(serializer, self.request.data))
        return serializer.validated_data

    def query(self, serializer_class: type[Serializer]) -> Any:
        serializer = serializer_class(data=self.request.query_params)
        check_not_blank(serializer, self.request.query_params)
        serializer.is_valid(raise_exception=True)
        return serializer.validated_data

    def paged(
        self,
        rows: QuerySet[Row],
        describe: type[Serializer] | Callable[[list[Row]], Iterable[object]],
        by: str = "pk",
        go_on_from: int | None = None,
    ) -> Response:
        """One page of the rows, as `{"next", "results"}`. A function that describes them gets the page."""
        pages = _Pages()
        pages.ordering = by
        page = pages.paginate_queryset(rows, self.request) or []
        results = describe(page, many=True).data if isinstance(describe, type) else list(describe(page))
        following = pages.get_next_link()
        if following is None and go_on_from is not None:
            following = pages.encode_cursor(Cursor(0, False, go_on_from))
        return Response({"next": following, "results": results})

    @property
    def page_start(self) -> int | None:
        """The id after which the page begins, for a route that must find its rows before it pages them."""
        cursor = _Pages().decode_cursor(self.request)
        return int(cursor.position) if cursor and cursor.position else None

    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        # A route has one format, whatever the client says it accepts.
        return super().perform_content_negotiation(request, force=True)


class StudyView(View):
    """Admits members who hold one of `roles`, or any member if it is empty."""

    roles: tuple[Role, ...]
    # For methods that change something, where those need more than reading does.
    writing_roles: tuple[Role, ...] | None = None
    study: Study
    membership: Membership

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        self.membership = membership_in(self.actor, self.kwargs.pop("study"))
        self.study = self.membership.study
        reading = request.method in SAFE_METHODS or self.writing_roles is None
        require_held(self.membership, *(self.roles if reading else self.writing_roles or ()))

    @property
    def unblind(self) -> bool:
        return "unblind" in self.request.query_params and bool(self.query(_UnblindQuery)["unblind"])


class _UnblindQuery(Serializer):
    unblind = serializers.BooleanField()


class _Pages(CursorPagination):
    def get_page_size(self, request: Request) -> int:
        query = PageQuery(data=request.query_params.dict())
        query.is_valid(raise_exception=True)
        return int(query.validated_data["limit"])

    def decode_cursor(self, request: Request) -> Cursor | None:
        with suppress(NotFound):
            cursor = super().decode_cursor(request)
            if cursor is None or re.fullmatch("[0-9]{1,18}", str(cursor.position or 0)):
                return cursor
        raise Invalid("cursor: This is not from a `next` link. Start again without it.", "cursor")


class PageQuery(Serializer):
    cursor = serializers.CharField(required=False, help_text="From the `next` link of the page before.")
    limit = serializers.IntegerField(default=100, min_value=1, max_value=1000)


def page_of(serializer_class: type[Serializer]) -> type[Serializer]:
    fields = {"next": serializers.URLField(allow_null=True), "results": serializer_class(many=True)}
    return type(
        f"{serializer_class.__name__.removesuffix('Serializer')}Page", (serializers.Serializer,), fields
    )
