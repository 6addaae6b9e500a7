"""What is kept when two windows, or two machines, have both changed one piece of state."""

from typing import Any

DIVIDER = "\n\n----- Another version, written in a second window -----\n\n"


def keep_both(before: str, ours: str, theirs: str) -> str:
    """The text to store when an editor has gone from `before` to `ours`, and the store holds `theirs`.

    Each window's text stays whole, between dividers, and its next save replaces only its own.
    """
    if theirs == before:
        return ours
    known = {*before.split(DIVIDER), *ours.split(DIVIDER)}
    others = [text for text in theirs.split(DIVIDER) if text not in known]
    return DIVIDER.join(text for text in [*others, ours] if text.strip())


def _is_essay(path: tuple[str, ...]) -> bool:
    """A paper's other answers are stored under `question/part`."""
    match path:
        case ["draft"]:
            return True
        case ["paper", "answers", name]:
            return "/" not in name
    return False


def edited(key: str, before: Any, ours: Any, theirs: Any) -> Any:
    """The value to store when this copy has changed `before` to `ours`. None stands for no value."""
    kind = key.partition(":")[0]
    return _edited((kind,), before, ours, theirs) if kind in ("draft", "paper") else ours


def _edited(path: tuple[str, ...], before: Any, ours: Any, theirs: Any) -> Any:
    if theirs in (before, ours):
        return ours
    if _is_essay(path) and all(isinstance(text, str | None) for text in (before, ours, theirs)):
        return keep_both(before or "", ours or "", theirs or "")
    if isinstance(ours, dict) and isinstance(theirs, dict):
        before = before if isinstance(before, dict) else {}
        shared = ours.keys() & theirs.keys()
        both = {name: _edited((*path, name), before.get(name), ours[name], theirs[name]) for name in shared}
        return theirs | ours | both
    return theirs if ours == before and theirs is not None else ours


def combined(key: str, earlier: Any, later: Any) -> Any:
    """For an import: the later value, except that nothing written on either machine is lost."""
    match key.partition(":")[0], earlier, later:
        case "draft" | "answer", str(), str():
            return _joined(earlier, later)
        case "paper", dict(), dict():
            both = {
                field: _united(field, old, later[field])
                for field, old in earlier.items()
                if isinstance(old, dict) and isinstance(later.get(field), dict)
            }
            return later | both | {"handed_in": earlier.get("handed_in") or later.get("handed_in")}
    return later


def _united(field: str, earlier: dict[str, Any], later: dict[str, Any]) -> dict[str, Any]:
    essays = {
        name: _joined(old, later[name])
        for name, old in earlier.items()
        if _is_essay(("paper", field, name)) and isinstance(old, str) and isinstance(later.get(name), str)
    }
    return earlier | later | essays


def _joined(earlier: str, later: str) -> str:
    if earlier in later:
        return later
    return earlier if later in earlier else f"{later}\n\n{earlier}"
