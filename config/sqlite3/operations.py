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
        if not returning_fields or query.on_conflict:
            # A row that was updated instead has no new id, so none of them is given one.
            super().execute_sql()
            return [()] * len(query.objs) if returning_fields else []
        ids = []
        for row in list(query.objs):
            query.objs = [row]
            ids += super().execute_sql(returning_fields)
        return ids
