"""What a file's bytes hold: text, a workbook or ARFF. Each library is imported only when it is needed."""

import io
import re

from lessons.data.grid import Row
from lessons.data.words import listed, plain, quoted
from lessons.errors import InputError

# From the strictest to the one that takes any byte.
_ENCODINGS = ["ascii", "utf_8", "utf_16", "utf_32", "cp1252", "latin_1"]
_ARFF = re.compile(rb"(?:\s|%[^\r\n]*+)*+@relation\s", re.IGNORECASE)
_ATTRIBUTE = r"""(?im)^([ \t]*@attribute\s+(?:'[^'\n]*'|"[^"\n]*"|\S+)\s+)"""


def as_utf8(content: bytes, name: str) -> bytes:
    if not content.isascii():
        from charset_normalizer import from_bytes

        # Tables look like noise to a judge of prose, so any encoding that fits is let through and the
        # strictest wins.
        matches = from_bytes(
            content, cp_isolation=_ENCODINGS, threshold=float("inf"), preemptive_behaviour=False
        )
        content = (
            str(min(matches, key=lambda match: _ENCODINGS.index(match.encoding))).lstrip("\ufeff").encode()
        )
    if b"\0" in content:
        raise InputError(f"{name} holds NUL characters, so it is not plain text; save it as CSV in UTF-8.")
    return content.rstrip(b"\x1a")


def is_workbook(content: bytes) -> bool:
    return content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))


def workbook_rows(content: bytes, name: str) -> tuple[list[Row], list[str]]:
    """The rows of the first visible worksheet that holds anything, and a note if there are others."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        titles = [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
        sheets = [book.get_sheet_by_name(title, load_merged_cells=False) for title in titles]
    except CalamineError:
        raise InputError(
            f"{name} is an archive, or a spreadsheet that is damaged or has a password; "
            "unpack it, or save the table as CSV."
        ) from None
    sheets = [sheet for sheet in sheets if sheet.start]
    if not sheets:
        raise InputError(f"{name} is empty.")
    sheet, *others = sheets
    top = sheet.start[0] if sheet.start else 0
    rows = [Row(line, list(map(_text, values))) for line, values in enumerate(sheet.to_python(), top + 1)]
    rest = listed("worksheet", [quoted(other.name) for other in others])
    note = f"Read the first worksheet, {quoted(sheet.name)}, and not the {rest}."
    return [row for row in rows if row.filled], [note] if others else []


def is_arff(content: bytes) -> bool:
    return bool(_ARFF.match(content))


def arff_rows(content: bytes, name: str) -> list[Row]:
    """The names of the attributes, and then the instances."""
    import arff

    text = re.sub(r"\r\n?", "\n", content.decode())
    # The library would cut 1.5 to 1 in an integer attribute, and refuses dates, ranges and many titles.
    text = re.sub(r"(?im)^[ \t]*@relation\b.*", "@relation data", text, count=1)
    text = re.sub(_ATTRIBUTE + r"(?:integer|real|numeric)\b.*", r"\1real", text)
    text = re.sub(_ATTRIBUTE + r"date\b.*", r"\1string", text)
    lines = [re.sub(r"^(@\w+)\s+", r"\1 ", line.strip()) for line in text.split("\n")]
    try:
        relation = arff.load(iter(lines))
    except arff.ArffException as error:
        # The library's own formatting fails on a value that holds a percent sign.
        fault = plain(error.message.replace("%d", str(error.line)))
        raise InputError(f"{name} is not valid ARFF: {fault[:200].rstrip('.')}.") from None
    used = [number for number, line in enumerate(lines, 1) if line and not line.startswith("%")]
    rows = [[title for title, _ in relation["attributes"]], *relation["data"]]
    return [Row(line, list(map(_text, values))) for line, values in zip(used[-len(rows) :], rows)]


def _text(value: object) -> str:
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    return "" if value is None else str(value).replace("\0", "\ufffd").strip()
