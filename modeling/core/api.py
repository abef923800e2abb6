"""What the routes of models have in common."""

from annotation.models import Role
from annotation.web.api import StudyView


class ModelView(StudyView):
    roles: tuple[Role, ...] = (Role.LEAD, Role.ANALYST)
    writing_roles = (Role.LEAD,)
