"""Which migrations a database has had, and its tables as they then stood."""

from collections.abc import Collection, Iterable

from django.db import connection
from django.db.migrations import Migration
from django.db.migrations.executor import MigrationExecutor
from django.db.models import Model

Step = tuple[str, str]


class MigrationState:
    """The migrations that the database has and lacks, at the time this is created."""

    def __init__(self) -> None:
        self._executor = MigrationExecutor(connection)
        self._loader = self._executor.loader
        # Other programs may share a PostgreSQL database.
        self.applied = {
            step for step in self._loader.applied_migrations if step[0] in self._loader.migrated_apps
        }

    @property
    def is_behind(self) -> bool:
        return bool(self._executor.migration_plan(self._loader.graph.leaf_nodes()))

    def unknown(self, steps: Iterable[Step]) -> set[Step]:
        """Migrations in the database that this version does not know."""
        on_disk = self._loader.disk_migrations
        return set(steps) - set(on_disk) - {step for known in on_disk.values() for step in known.replaces}

    def tables(self, steps: Collection[Step]) -> dict[str, type[Model]]:
        nodes = [step for step in steps if step in self._loader.graph.nodes]
        models = self._loader.project_state(nodes).apps.get_models(include_auto_created=True)
        return {m._meta.db_table: m for m in models if m._meta.managed and not m._meta.proxy}

    def build(self, steps: Collection[Step]) -> None:
        """Make an empty database's tables as they were after those migrations, and no later ones."""
        whole = self._executor.migration_plan(self._loader.graph.leaf_nodes(), clean_start=True)
        plan: list[tuple[Migration, bool]] = [(m, False) for m, _ in whole if (m.app_label, m.name) in steps]
        self._executor.migrate([], plan)
