"""Messages of modules that serve pages, and also commands that start without Django."""

import sys


def gettext(message: str) -> str:
    """In the reader's language where Django is running, and in English where it is not."""
    registry = sys.modules.get("django.apps")
    if registry and registry.apps.ready:
        return sys.modules["django.utils.translation"].gettext(message)
    return message
