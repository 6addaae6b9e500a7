"""The size of table that this chapter's labs take: about what one step gets through in a tenth of a second."""

from lessons.data.table import Table
from lessons.kit import InputError, count


def require_small(table: Table, rows: int, features: int, why: str) -> None:
    """`rows` is the most that the lab takes of a table as wide as this one."""
    N, M = table.X.shape
    if features < M:
        raise InputError(
            f"This lab takes at most {features} features, since {why}; {table.name} has {M}, so choose some "
            "with --features."
        )
    if rows < N:
        raise InputError(
            f"With {count(M, 'feature')}, this lab takes at most {rows:,} rows, since {why}; "
            f"{table.name} has {N:,}."
        )
