"""Tables that a spreadsheet opens with their text intact."""

import csv
import io
from collections.abc import Iterable, Sequence

from asrun.formats.words import one_line


def formula_escaped(text: str) -> str:
    """The text on one line, after an apostrophe if a spreadsheet would run it as a formula."""
    text = one_line(text)
    return f"'{text}" if text.startswith(tuple("=+-@＝＋－＠")) else text


def to_csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """A CSV file, with the byte-order mark that Excel needs. Text is always quoted, so a semicolon never splits it."""
    file = io.StringIO()
    csv.writer(file).writerow(header)
    cells = ([formula_escaped(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    csv.writer(file, quoting=csv.QUOTE_NONNUMERIC).writerows(cells)
    return "\ufeff" + file.getvalue()
