"""Settings, URLs, the Celery app and the `overread` entry point."""
