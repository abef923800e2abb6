"""Before 3.35, as on RHEL 9, SQLite has no RETURNING, and `bulk_create` would leave its rows without ids."""

from typing import Any

from django.db.backends.sqlite3 import features, operations
from django.db.models.sql.compiler import SQLInsertCompiler


class DatabaseFeatures(features.DatabaseFeatures):
    can_return_rows_from_bulk_insert = True


class DatabaseOperations(operations.DatabaseOperations):
    def compiler(self, compiler_name: str) -> Any:
        if (
            compiler_name == "SQLInsertCompiler"
            and not self.connection.features.can_return_columns_from_insert
        ):
            return _RowByRow
        return super().compiler(compiler_name)


class _RowByRow(SQLInsertCompiler):
    """Django asks SQLite for the id of a row that is inserted alone."""

    def execute_sql(self, returning_fields: Any = None) -> Any:  # type: ignore[override]
        query: Any = self.query
        rows, ids = list(query.objs), []
        if not returning_fields:
            return super().execute_sql()
        if query.on_conflict:
            # A row that is updated instead leaves no new id, so each is looked up afterwards.
            super().execute_sql()
            stored = query.model._base_manager.values_list("pk")
            names = [field.attname for field in query.unique_fields]
            return [stored.get(**{name: getattr(row, name) for name in names}) for row in rows]
        for row in rows:
            query.objs = [row]
            ids += super().execute_sql(returning_fields)
        return ids
