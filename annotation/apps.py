from django.apps import AppConfig
from django.db.backends.signals import connection_created
from django.db.models.signals import post_migrate, pre_migrate


class AnnotationApp(AppConfig):
    name = "annotation"

    def ready(self) -> None:
        from annotation.core import counters, timeouts
        from annotation.jobs import kinds  # noqa: F401 (importing it registers them)

        connection_created.connect(timeouts.limit_waits)
        pre_migrate.connect(counters.before_migrating, sender=self)
        post_migrate.connect(counters.after_migrating, sender=self)
