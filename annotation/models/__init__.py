from annotation.models.meanings import Meaning
from annotation.models.pools import Candidate, Judgment, Retrieval, Search
from annotation.models.queries import Ownership, Query
from annotation.models.releases import Release, ReleaseFile
from annotation.models.review import Comment, SignOff
from annotation.models.sets import Quota, RelevanceSet, Slot

__all__ = [
    "Candidate",
    "Comment",
    "Judgment",
    "Meaning",
    "Ownership",
    "Query",
    "Quota",
    "Release",
    "ReleaseFile",
    "RelevanceSet",
    "Retrieval",
    "Search",
    "SignOff",
    "Slot",
]
