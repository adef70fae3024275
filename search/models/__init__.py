from search.models.corpus import Alias, Corpus, Document, Edition, Fragment
from search.models.indexes import LexicalIndex
from search.models.systems import System, SystemVersion

__all__ = ["Alias", "Corpus", "Document", "Edition", "Fragment", "LexicalIndex", "System", "SystemVersion"]
