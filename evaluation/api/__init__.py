"""The API for baselines, runs and comparisons."""
