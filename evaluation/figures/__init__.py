"""Measures, statistics and diagnosis, as pure functions: nothing here imports Django."""
