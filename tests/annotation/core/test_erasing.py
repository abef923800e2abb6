from django.apps import apps
from django.db import transaction

from annotation.core.erasing import erase
from annotation.models import Report
from tests.harness.scene import Scene


def left_by(delete):
    with transaction.atomic():
        counts = delete()
        rows = {model: list(model._base_manager.order_by("pk").values()) for model in apps.get_models()}
        transaction.set_rollback(True)
    return {label: count for label, count in counts.items() if count}, rows


def test_erasing_leaves_what_the_orm_would_leave(db):
    Scene().routes()
    ids = list(Report.objects.order_by("pk").values_list("pk", flat=True))
    for some in (ids[::2], ids[1::2], ids):
        expected = left_by(lambda some=some: Report.objects.filter(pk__in=some).delete()[1])
        assert left_by(lambda some=some: erase(Report, some)) == expected
    assert {"annotation.Answer", "annotation.FinalLabel", "annotation.Dispute"} <= expected[0].keys()
