from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.accounts import services as accounts
from annotation.models import Role
from annotation.studies import members
from annotation.studies.queries import member_named
from annotation.web.api import PageQuery, Serializer, StudyView, page_of, replies
from annotation.web.api_ignored import refuse_changes


class InvitationSerializer(Serializer):
    name = serializers.CharField(max_length=150)
    roles = serializers.ListField(child=serializers.ChoiceField(Role.values), allow_empty=False)


class MemberChangeSerializer(Serializer):
    roles = serializers.ListField(child=serializers.ChoiceField(Role.values), allow_empty=False)
    active = serializers.BooleanField()
    quota = serializers.IntegerField(allow_null=True, min_value=0, max_value=members.MAX_QUOTA)
    retire_answers = serializers.BooleanField(write_only=True, help_text="Only for one who stops annotating.")


class MemberSerializer(MemberChangeSerializer):
    name = serializers.CharField(source="user.username")
    readings = serializers.IntegerField()
    has_password = serializers.BooleanField(source="user.has_usable_password")


class LinkSerializer(Serializer):
    link = serializers.URLField()


class Members(StudyView):
    roles = (Role.LEAD,)

    @extend_schema(parameters=[PageQuery], responses=replies(ok=page_of(MemberSerializer)))
    def get(self, request: Request) -> Response:
        """Everyone who is or was a member."""
        return self.paged(self.study.memberships.select_related("user"), MemberSerializer)

    @extend_schema(request=InvitationSerializer, responses=replies(created=MemberSerializer))
    def post(self, request: Request) -> Response:
        """Give a person roles, beside any that they hold. A new account needs a set-password link."""
        member = members.add_member(actor=self.actor, study=self.study, **self.body(InvitationSerializer))
        return Response(MemberSerializer(member).data, status=201)


class Member(StudyView):
    roles = (Role.LEAD,)

    @extend_schema(request=MemberChangeSerializer, responses=replies(409, ok=MemberSerializer))
    def patch(self, request: Request, name: str) -> Response:
        """Change a member's roles or quota, or deactivate them."""
        member = member_named(self.study, name)
        refuse_changes(request.data, {"name": member.user.username})
        fields = {"roles": member.roles, "active": member.active, "quota": member.quota}
        fields |= self.body(MemberChangeSerializer, partial=True)
        members.update_member(actor=self.actor, study=self.study, membership=member, **fields)
        return Response(MemberSerializer(member).data)


class Link(StudyView):
    roles = (Role.LEAD,)

    @extend_schema(request=None, responses=replies(ok=LinkSerializer))
    def post(self, request: Request, name: str) -> Response:
        """Issue a set-password link, which works once, within a week."""
        link = accounts.issue_password_link(actor=self.actor, user=member_named(self.study, name).user)
        return Response({"link": request.build_absolute_uri(link)})


urlpatterns = [
    path("members/", Members.as_view(), name="api-members"),
    path("members/<str:name>/", Member.as_view(), name="api-member"),
    path("members/<str:name>/link/", Link.as_view(), name="api-member-link"),
]
