"""Depression research from phone and wearable data. For research, not diagnosis."""

__version__ = "0.1.0"
