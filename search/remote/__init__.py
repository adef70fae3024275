"""Reaching the team's own search: the hosts that may be called, query templates, and reading hits."""
