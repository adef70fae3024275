from search.models.corpus import Alias, Corpus, Document, Edition, Fragment
from search.models.indexes import ActName, LexicalIndex
from search.models.sources import FetchedAct
from search.models.systems import System, SystemVersion
from search.models.uploads import Upload, UploadPart
from search.models.vectors import Embedding, VectorIndex

__all__ = [
    "ActName",
    "Alias",
    "Corpus",
    "Document",
    "Edition",
    "Embedding",
    "FetchedAct",
    "Fragment",
    "LexicalIndex",
    "System",
    "SystemVersion",
    "Upload",
    "UploadPart",
    "VectorIndex",
]
