"""Depression research from phone and wearable data. For research, not diagnosis."""

__version__ = "0.1.0"


def __getattr__(name: str) -> object:
    if name not in ("feature", "statistic", "add_sensor", "add_format", "add_model"):
        raise AttributeError(name)
    return getattr(__import__("importlib").import_module("moodtrace.registry"), name)
