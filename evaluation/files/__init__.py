"""Reading TREC files, and the commands that score and compare them with no store."""
