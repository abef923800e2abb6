import os

from django.core.wsgi import get_wsgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")

_django = get_wsgi_application()

from config.gateway.application import Gateway  # noqa: E402 (it needs Django to be set up)

application = Gateway(_django)
