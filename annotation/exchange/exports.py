"""Every file that a release exports to. The same release always gives the same bytes."""

from collections.abc import Callable

from annotation.exchange import beir, quepid, trec, workbench, workbooks
from annotation.exchange.released import Released

type Writer = Callable[[Released], bytes]

FORMATS: dict[str, dict[str, Writer]] = {
    "trec": {"trec-topics.txt": trec.write_topics, "trec-qrels.txt": trec.write_qrels},
    "beir": {"beir-queries.jsonl": beir.write_queries, "beir-qrels.tsv": beir.write_qrels},
    "quepid": {
        "quepid-book.json": quepid.write_book,
        "quepid-ratings.csv": quepid.write_ratings,
        "quepid-needs.csv": quepid.write_needs,
    },
    "workbench": {
        "workbench-queries.json": workbench.write_queries,
        "workbench-judgments.json": workbench.write_judgments,
    },
    "xlsx": {"labels.xlsx": workbooks.write},
}
WRITERS = {name: writer for files in FORMATS.values() for name, writer in files.items()}
