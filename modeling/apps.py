from django.apps import AppConfig


class ModelingConfig(AppConfig):
    name = "modeling"

    def ready(self) -> None:
        from annotation.core import hooks
        from modeling.listener import ModelingListener

        hooks.listen(ModelingListener())
