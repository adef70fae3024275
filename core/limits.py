"""How much input Taraza takes. Each limit lies well above real use, and docs/formats.md states it."""

MEGABYTE = 1 << 20

UNPACKED_GZIP = 1024 * MEGABYTE  # A run of five million lines is about a quarter of this.

# Files of queries and labels
QUERY_FILE = 32 * MEGABYTE  # of one file, and of what it holds if it is gzipped
FILES = 20  # in one import
QUERIES = 20_000  # in one import
ROWS = 500_000  # of a text file or a workbook; also the labels in one import
COLUMNS = 1000
CELLS = 4_000_000  # of a table, counting the empty ones; also the values in a JSON file
JSON_DEPTH = 32
UNPACKED_WORKBOOK = 256 * MEGABYTE
WORKBOOK_MEMORY = 1024 * MEGABYTE
WORKBOOK_SECONDS = 20
PROBLEMS = 200  # that a refusal lists; the rest are counted
