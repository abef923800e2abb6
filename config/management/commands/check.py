from typing import Any

from django.conf import settings
from django.core.management.base import CommandError
from django.core.management.commands.check import Command as DjangoCheck

from annotation.core import keys
from annotation.core.errors import UserError
from annotation.operations.installation import open_installation
from config.proxies import networks


class Command(DjangoCheck):
    help = "Check the settings. With --deploy, also that they are safe for readers on other computers."

    def handle(self, *args: Any, **options: Any) -> None:
        try:
            networks(settings.OVERREAD_TRUSTED_PROXIES)
            if options["deploy"]:
                # One check reads SECRET_KEY, which is derived from the installation's keys.
                if not keys.exist():
                    open_installation()
                keys.load()
        except UserError as refusal:
            raise CommandError(str(refusal)) from None
        super().handle(*args, **options)
