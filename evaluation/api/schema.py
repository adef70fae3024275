"""The API's description of itself."""

from typing import Any

from django.conf import settings
from drf_spectacular.views import SpectacularAPIView
from rest_framework import serializers
from rest_framework.request import Request

from core.api.input import checked


class _Options(serializers.Serializer):
    lang = serializers.ChoiceField(settings.LANGUAGES, required=False)
    version = serializers.SlugField(required=False)


class SchemaView(SpectacularAPIView):
    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        """The library takes any `lang` for the name of a folder, and puts any `version` in a header."""
        super().initial(request, *args, **kwargs)
        checked(_Options, request.query_params)
