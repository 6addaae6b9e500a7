"""The size of table that this chapter's labs take."""

from lessons.data.table import Table
from lessons.kit.errors import InputError
from lessons.views.fit import require_at_most


def require_small(table: Table, rows: int, features: int, why: str) -> None:
    require_at_most(table, rows, why)
    found = len(table.features)
    if found > features:
        raise InputError(
            f"This lab takes at most {features} features, since {why}; {table.name} has {found}."
        )
