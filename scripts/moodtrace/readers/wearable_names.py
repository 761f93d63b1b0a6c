"""The names of wearables' plain tables, which lie beside a phone's in the AWARE layout."""

WEARABLE_FILE_NAMES: dict[str, list[str]] = {"beats": ["beats"], "pulse": ["pulse"]}
WEARABLE_COLUMNS: dict[str, dict[str, list[str]]] = {}
