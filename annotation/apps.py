from django.apps import AppConfig
from django.db.models.signals import post_migrate, pre_migrate


class AnnotationApp(AppConfig):
    name = "annotation"

    def ready(self) -> None:
        from annotation.core import counters
        from annotation.jobs import kinds  # noqa: F401 (importing it registers them)

        pre_migrate.connect(counters.before_migrating, sender=self)
        post_migrate.connect(counters.after_migrating, sender=self)
