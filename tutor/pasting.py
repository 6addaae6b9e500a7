"""Turns pasted text into text that could have been typed."""

from tutor.render.lines import printable


def as_prose(text: str) -> str:
    """Keeps the lines. A tab becomes a space."""
    return "\n".join(map(printable, f"{text} ".replace("\t", " ").splitlines()))[:-1]


def as_entries(text: str) -> str:
    """One line, with commas where a table had tabs and semicolons between its rows."""
    if text.isprintable():
        return text
    rows = [
        [entry for cell in line.split("\t") if (entry := cell.strip().strip(",; "))]
        for line in text.splitlines()
    ]
    # Cells such as 1,5 have decimal commas, which a comma between them would make unreadable.
    comma = "; " if any("," in entry for row in rows for entry in row) else ", "
    line = "; ".join(comma.join(row) for row in rows if row)
    for opening, closing in ("()", "[]", "{}"):  # a bracket on a line of its own is not a row
        line = line.replace(f"{opening}; ", opening).replace(f"; {closing}", closing)
    return printable(line)
