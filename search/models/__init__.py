from search.models.corpus import Alias, Corpus, Document, Edition, Fragment
from search.models.indexes import LexicalIndex
from search.models.systems import System, SystemVersion
from search.models.uploads import Upload, UploadPart

__all__ = [
    "Alias",
    "Corpus",
    "Document",
    "Edition",
    "Fragment",
    "LexicalIndex",
    "System",
    "SystemVersion",
    "Upload",
    "UploadPart",
]
