from annotation.core.errors import NotFound
from annotation.core.text_settings import text_settings as text_settings
from annotation.models import Membership, Study
from annotation.text.workers import TextJob as TextJob
from annotation.text.workers import prepare as prepare


def study_named(slug: str, *, even_destroyed: bool = False) -> Study:
    """Find a study by name for a command. The operator may know which studies exist."""
    study = Study.objects.filter(slug=slug).first()
    if study is None:
        standing = Study.objects.exclude(state=Study.State.DESTROYED)
        names = ", ".join(standing.order_by("slug").values_list("slug", flat=True))
        cure = f"The studies are: {names}." if names else "Create it with `overread study create`."
        raise NotFound(f"There is no study named {slug}. {cure}")
    if study.state == Study.State.DESTROYED and not even_destroyed:
        raise NotFound(
            f"The study {slug} has been destroyed. `overread study receipt {slug}` gives its receipt."
        )
    return study


def member_named(study: Study, name: str) -> Membership:
    members = study.memberships.select_related("user")
    member = next((member for member in members if member.user.username.lower() == name.lower()), None)
    if member is None:
        raise NotFound("This study has no member of that name.")
    return member
