"""A decision tree as lines of text."""

from collections.abc import Iterator

from algorithms.classification.decision_tree import Test, Tree
from lessons.data.table import Table
from lessons.kit import num


def asked(test: Test, data: Table) -> str:
    if test.feature in data.indicators:
        return " = ".join(data.indicators[test.feature])
    return f"{data.features[test.feature]} ≤ {num(test.threshold, 12)}"


def outline(tree: Tree, data: Table, place: int = 0, lead: str = "") -> Iterator[tuple[int, str]]:
    """The tree as indented lines, each with its node."""
    node = tree[place]
    if not node.test:
        tally = f"{node.counts.max():.0f}/{node.counts.sum():.0f}"
        yield place, f"{lead}{data.classes[int(node.counts.argmax())]} {tally}"
        return
    yield place, f"{lead}{asked(node.test, data)}?"
    margin = lead.replace("├ yes: ", "│ ").replace("└ no: ", "  ")
    yes, no = node.yes, node.yes + 1
    if node.test.feature in data.indicators:  # the rows of the category have a 1, above the threshold
        yes, no = no, yes
    yield from outline(tree, data, yes, margin + "├ yes: ")
    yield from outline(tree, data, no, margin + "└ no: ")
