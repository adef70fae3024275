"""How much input Taraza takes. Each limit lies well above real use, and docs/formats.md states it."""

MEGABYTE = 1 << 20

UNPACKED_GZIP = 1024 * MEGABYTE  # A run of five million lines is about a quarter of this.

# Files of queries and labels
QUERY_FILE = 32 * MEGABYTE  # of one file, and of what it holds if it is gzipped
UNPACKED_ZIP = 128 * MEGABYTE  # A workbook is a zip file too.
FILES = 20  # in one import, those inside a zip file included
ROWS = 500_000
COLUMNS = 200
CELLS = 4_000_000  # of a sheet, counting the empty ones up to its last row and column
JSON_DEPTH = 32
PROBLEMS = 200  # that a refusal lists; the rest are counted
