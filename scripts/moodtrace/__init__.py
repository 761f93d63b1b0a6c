"""Depression research from phone and wearable data. For research, not diagnosis."""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.1.0"

# This file is part of every job's code, so the public names are listed in api/ and loaded by name.
if TYPE_CHECKING:
    from moodtrace.api import *  # noqa: F403
else:

    def __getattr__(name: str) -> object:
        api = import_module("moodtrace.api")
        if name in ("__all__", *api.__all__):
            return getattr(api, name)
        raise api.no_such_name(name)

    def __dir__() -> list[str]:
        return [*import_module("moodtrace.api").__all__, "__version__"]
