"""The API for sets, their work in progress and their releases."""

from annotation.api.finding import RELEASE, filename, find_release
from core.api.errors import ERRORS
from core.api.views import DOWNLOAD, ApiView, download

__all__ = ["DOWNLOAD", "ERRORS", "RELEASE", "ApiView", "download", "filename", "find_release"]
