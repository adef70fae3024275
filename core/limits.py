"""How much input Taraza takes. Each limit lies well above real use, and docs/operations.md states it."""

MEGABYTE = 1 << 20

UNPACKED_GZIP = 1024 * MEGABYTE  # A run of five million lines is about a quarter of this.

# Requests
FORM = 8 * MEGABYTE  # A system's two longest dictionaries, percent-encoded, are about half of this.
API_BODY = 32 * MEGABYTE
UPLOAD = 64 * MEGABYTE  # of files of queries or a run sent to a page, and of what a sent run unpacks to
RUN_LINE = 10_000  # bytes in a line of a sent run, which may have ROWS of them
CORPUS_UPLOAD = 2048 * MEGABYTE
FIELDS = 10_000
FORM_FILES = 100
REQUESTS_A_SECOND = 200  # from one person or address to one web process, once the burst is spent
REQUEST_BURST = 5000
SEARCH_TEXT = 20_000  # characters of a query given to `taraza search`

# A corpus in JSON Lines is streamed, so its size has no limit.
CORPUS_LINE = 20_000_000  # characters; the Tax Code has about a million
CORPUS_PACKING = 200  # characters to a gzipped byte; the acts have about 4
WORD_FILE = 100 * MEGABYTE  # of one act as HTML, or as DOCX unpacked

# Logging in
LOGIN_PAUSE = 300  # seconds, over which these three are counted:
WRONG_PASSWORDS = 5  # for one username from one address; also wrong codes for one person
WRONG_FROM_ADDRESS = 50
PASSWORD_CHANGES = 10  # tried by one person
# For one username from all addresses. One address stays below it, so no one stranger can lock a person out.
LOGINS_AN_HOUR = 100
RESETS_AN_HOUR = 3  # for one name
RESETS_FROM_ADDRESS = 20  # in an hour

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
