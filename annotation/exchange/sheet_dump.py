"""A program: a workbook on stdin, its visible sheets as JSON on stdout.

calamine lays a sheet out as one array up to its furthest cell, so two cells in a 5 KB file can ask for
gigabytes, and it aborts the process if it does not get them. So it runs apart, under a cap on memory.
"""

import io
import json
import math
import resource
import sys
from contextlib import suppress

from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

TOO_LARGE = 3  # the exit status


def main(memory: int, rows: int, cells: int) -> None:
    with suppress(ValueError):  # macOS has no such cap.
        resource.setrlimit(resource.RLIMIT_AS, (memory, memory))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    book = CalamineWorkbook.from_filelike(io.BytesIO(sys.stdin.buffer.read()))
    sheets = {}
    for about in book.sheets_metadata:
        if about.typ == SheetTypeEnum.WorkSheet and about.visible == SheetVisibleEnum.Visible:
            sheet = book.get_sheet_by_name(about.name, load_merged_cells=False)
            last_row, last_column = sheet.end or (0, 0)
            rows, cells = rows - last_row - 1, cells - (last_row + 1) * (last_column + 1)
            if rows < 0 or cells < 0:
                sys.exit(TOO_LARGE)
            table = sheet.to_python(skip_empty_area=False, preserve_errors=True)
            sheets[about.name] = [[_cell(value) for value in row] for row in table]
    sys.stdout.write(json.dumps(sheets))


def _cell(value: object) -> str | float | None:
    if isinstance(value, str | bool):
        return str(value)
    return float(value) if isinstance(value, int | float) and math.isfinite(value) else None


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
