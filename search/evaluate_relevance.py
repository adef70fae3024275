"""The evaluator under the name that the annotation guide gives it. It is a command of `evaluation`."""

import sys
from importlib import import_module

if __name__ == "__main__":
    import_module("config.cli").main(["taraza", "evaluate_relevance", *sys.argv[1:]])
