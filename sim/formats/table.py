"""CSV files as people save them: any usual separator, decimal commas, a title, blank rows."""

import csv
import io
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from ..errors import InputError
from .text import read_text
from .write import from_spreadsheet_safe

if TYPE_CHECKING:
    import pandas as pd

_SEPARATORS = ",;\t|"
_TITLE_LINES = 50


@dataclass(frozen=True)
class Table:
    """The rows of a CSV file. Column names are lower case, with `_` between words."""

    path: Path
    cells: "pd.DataFrame"
    """Indexed by line number."""

    def __len__(self) -> int:
        return len(self.cells)

    def __contains__(self, column: str) -> bool:
        return column in self.cells

    @property
    def columns(self) -> list[str]:
        """The names in the header."""
        return list(self.cells.columns)

    def numbers(self, column: str, blanks: bool = False) -> NDArray[np.float64]:
        """Return a column as finite numbers. With `blanks`, an empty cell is NaN, not an error."""
        import pandas as pd

        cells = self.cells[column]
        values = pd.to_numeric(cells, errors="coerce").to_numpy(dtype=float)
        wrong = ~np.isfinite(values) & (cells.notna().to_numpy() | (not blanks))
        if wrong.any():
            row = int(wrong.argmax())
            raise self.error(row, column, f"expected a number, not {cells.iloc[row]!r}")
        return values

    def labels(self, column: str) -> tuple[list[str], NDArray[np.intp]]:
        """Return a text column's distinct values, and each row's index into them."""
        codes, values = self.cells[column].factorize()
        if (codes < 0).any():
            raise self.error(int(codes.argmin()), column, "the cell is empty")
        cleaned = [from_spreadsheet_safe(str(value).strip()) for value in values]
        index = {name: place for place, name in enumerate(dict.fromkeys(cleaned))}
        return list(index), np.array([index[name] for name in cleaned], dtype=np.intp)[codes]

    def texts(self, column: str) -> list[str]:
        """Return a text column. An empty cell is an empty string."""
        return [from_spreadsheet_safe(str(c).strip()) for c in self.cells[column].fillna("")]

    def error(self, row: int, column: str, message: str) -> InputError:
        """Return an error that names the file, the line of `row` and the column."""
        return InputError(f"{self.path}:{self.cells.index[row]}: {column}: {message}")


def read_table(path: str | Path, required: Sequence[str], text: Sequence[str] = ()) -> Table:
    """Read the table whose header has the `required` columns. Those in `text` are not numbers.

    Raises InputError if there is no such header or the rows don't match it.
    """
    import pandas as pd

    content = read_text(path)
    line, separator, names = _find_header(content, required, path)
    cells = pd.read_csv(
        io.BytesIO(content.encode()),
        sep=separator,
        skiprows=line,
        names=names,
        index_col=False,
        dtype=dict.fromkeys(text, str),
        skip_blank_lines=False,
    )
    cells.index += line + 1
    return Table(Path(path), cells.dropna(how="all"))


def _find_header(
    content: str, required: Sequence[str], path: str | Path
) -> tuple[int, str, list[str]]:
    for number, line in enumerate(content[:100_000].split("\n")[:_TITLE_LINES], start=1):
        for separator in _SEPARATORS:
            cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
            names = ["_".join(re.findall(r"[^\W_]+", cell.casefold())) for cell in cells]
            if set(required) <= set(names):
                return number, separator, names
    raise InputError(f"{path}: found no header row with the columns {', '.join(required)}")
