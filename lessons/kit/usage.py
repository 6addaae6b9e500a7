"""What a run used of the learner's file."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

MOST_NAMED = 10


@dataclass(frozen=True)
class Usage:
    file: str
    rows: int
    rows_in_file: int
    target: str = ""
    features: tuple[str, ...] = ()  # columns of the file, so a category is one feature
    left_out: Mapping[str, str] = field(default_factory=dict)  # the reason for each column, if it needs one
    positive: str = ""

    def summary(self) -> str:
        rows = f"{self.rows_in_file:,} {'row' if self.rows_in_file == 1 else 'rows'}"
        parts = [rows if self.rows == self.rows_in_file else f"{self.rows:,} of the {rows}"]
        if self.target:
            parts.append(f"target {self.target}")
        if self.positive:
            parts.append(f"positive class {self.positive}")
        if self.features:
            parts.append(f"{'feature' if len(self.features) == 1 else 'features'} {_some(self.features)}")
            reasons = [f"{name} ({why})" if why else name for name, why in self.left_out.items()]
            parts.append(f"left out {_some(reasons)}" if reasons else "no column left out")
        return f"Used {'; '.join(parts)}."

    def shortfall(self) -> str:
        """Why the result does not describe the file, or "" if it does."""
        if 2 * self.rows >= self.rows_in_file:
            return ""
        remedy = "fill in the blank cells"
        if self.features:
            remedy += ", or leave their columns out with --without"
        return f"Only {self.rows:,} of the {self.rows_in_file:,} rows of {self.file} could be used; {remedy}."


def _some(names: Sequence[str]) -> str:
    rest = f" and {len(names) - MOST_NAMED:,} more" if len(names) > MOST_NAMED else ""
    return ", ".join(names[:MOST_NAMED]) + rest
