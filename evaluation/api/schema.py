"""The API's description of itself."""

from functools import lru_cache
from typing import Any

from django.conf import settings
from django.utils.translation import get_language
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.views import SpectacularAPIView
from rest_framework import serializers
from rest_framework.request import Request

from core.api.input import checked


class _Options(serializers.Serializer):
    lang = serializers.ChoiceField(settings.LANGUAGES, required=False)
    version = serializers.SlugField(required=False)


class _Once(SchemaGenerator):
    def get_schema(self, request: Any = None, public: bool = False) -> Any:
        return _schema(self.api_version, get_language())


@lru_cache(maxsize=len(settings.LANGUAGES))
def _schema(version: str | None, language: str) -> Any:
    """It is the same for everyone, and takes a tenth of a second to work out."""
    return SchemaGenerator(api_version=version).get_schema(public=True)


class SchemaView(SpectacularAPIView):
    generator_class = _Once

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        """The library takes any `lang` for the name of a folder, and puts any `version` in a header."""
        super().initial(request, *args, **kwargs)
        checked(_Options, request.query_params)
