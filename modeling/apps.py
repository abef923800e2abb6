from typing import Any

from django.apps import AppConfig
from django.utils.functional import SimpleLazyObject
from django.utils.module_loading import import_string


class ModelingConfig(AppConfig):
    name = "modeling"

    def ready(self) -> None:
        from annotation.core import hooks
        from modeling.core import job_kinds  # noqa: F401 (importing it registers them)

        # The listener imports most of this app, and most commands have no news for it.
        listener: Any = SimpleLazyObject(lambda: import_string("modeling.listener.ModelingListener")())
        hooks.listen(listener)
