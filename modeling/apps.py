from django.apps import AppConfig


class ModelingConfig(AppConfig):
    name = "modeling"

    def ready(self) -> None:
        from annotation import hooks
        from modeling.listener import ModelingListener

        hooks.listen(ModelingListener())
