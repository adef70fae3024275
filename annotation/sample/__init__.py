"""The demo's invented data, and the code that takes it through the real workflow."""

from pathlib import Path

ACTS = Path(__file__).with_name("acts.jsonl")
QUERIES = Path(__file__).with_name("queries.json")
