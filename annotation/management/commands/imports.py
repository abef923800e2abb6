from typing import Any

from django.core.management.base import CommandParser

from annotation.core.errors import NotFound
from annotation.core.permissions import OPERATOR
from annotation.importing.api.files import ListedImportSerializer
from annotation.importing.undo import undo
from annotation.management.base import ActionCommand, study_actions
from annotation.models import Study


class Command(ActionCommand):
    help = "List a study's imports, or undo one."

    def add_arguments(self, parser: CommandParser) -> None:
        action = study_actions(parser)
        action("list", "print the imports, oldest first")
        action("undo", "erase the reports that an import added").add_argument("number", type=int)

    def _list(self, study: Study, options: dict[str, Any]) -> None:
        rows = ListedImportSerializer(study.imports.select_related("job").order_by("pk"), many=True).data
        self.print_rows(
            options, "imports", rows, "id", "created_at", "kind", "state", "created", "updated", "skipped"
        )

    def _undo(self, study: Study, options: dict[str, Any]) -> None:
        if (import_ := study.imports.filter(pk=options["number"]).first()) is None:
            raise NotFound("This study has no such import.")
        undo(actor=OPERATOR, study=study, import_=import_)
        assert import_.job
        self.run_here(import_.job)
        import_.refresh_from_db()
        self.print_facts(options, ListedImportSerializer(import_).data)
