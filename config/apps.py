from django.apps import AppConfig


class ConfigApp(AppConfig):
    """Holds the commands that run the other apps' processes."""

    name = "config"
