"""`taraza --help`. It names the commands that people use, and starts no Django."""

from importlib.metadata import version

COMMANDS = {
    "Run": {
        "demo": "Serve the site with sample data",
        "serve": "Serve the site and run its jobs",
        "worker": "Run jobs, beside servers that have --no-worker",
        "migrate": "Create or upgrade the store",
        "doctor": "Name what is wrong, and the cure",
    },
    "Acts": {
        "import_corpus": "Import and index acts from files",
        "import_cbd": "The same from the ministry's API",
        "import_opensearch": "The same from the team's OpenSearch index",
        "search": "Search for one text, or for each query of a file",
    },
    "Sets": {
        "import_queries": "Load queries as drafts, and labels as proposals",
        "export_release": "Write a release in other tools' formats",
        "verify": "Check a release's bundle, with no store",
    },
    "Measure": {
        "score": "Score a run file against qrels, with no store",
        "compare": "Compare run files, with no store",
        "gate": "Fail a build whose search is worse than a baseline",
        "evaluate_relevance": "Search and score a file in the guide's format",
    },
    "Keep": {
        "backup": "Write all records to one file",
        "restore": "Load such a file into an empty store",
        "verify_audit": "Check the audit chains and the releases",
        "create_token": "Print a new API token",
        "recover_account": "Print a link that sets a person's password",
    },
}


def show(option: str) -> None:
    if option == "--version":
        print(f"Taraza {version('taraza')}")
        return
    print("usage: taraza COMMAND [--help]")
    for group, commands in COMMANDS.items():
        print(f"\n{group}", *(f"  {name:<20}{summary}" for name, summary in commands.items()), sep="\n")
    print("\nThe store is in TARAZA_HOME. `taraza help` lists Django's own commands too.")
