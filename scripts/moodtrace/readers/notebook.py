"""Reading a source in one call, for a notebook. The workflow runs the same parts as jobs."""

from collections.abc import Iterator
from os import PathLike, fspath
from typing import Any

from moodtrace.config.load import checked
from moodtrace.config.sources import Source
from moodtrace.errors import InputError, suggestion
from moodtrace.readers.discovery.buckets import readings
from moodtrace.readers.discovery.inventory import take_inventory
from moodtrace.readers.file_sets import open_reading
from moodtrace.readers.formats import load_format
from moodtrace.readers.streams import PersonData, read_people_data
from moodtrace.streams import STREAMS
from moodtrace.surveys.scales import SCALES


def read(name: str, kind: str = "stream", **source: Any) -> Iterator[PersonData]:
    """Each person's rows, from raw files and with no config.

    Args:
        name: A stream, a questionnaire or a table of ready-made features.
        kind: Which of those it is: `"stream"`, `"survey"` or `"daily"`.
        source: The [settings](formats.md) that stand under `data` in a config.

    Returns:
        One person at a time, with `participant`, their `clock`, and their rows as `frame`, in
        which `time` is in Unix milliseconds.

    Examples:
        >>> raw = "work/example/cohorts/main/raw"
        >>> people = moodtrace.read("screen", format="aware", path=raw)
        >>> list(next(people).frame.columns)
        ['time', 'device', 'state']
    """
    if isinstance(source.get("path"), PathLike):
        source["path"] = fspath(source["path"])
    settings = checked(Source, source)
    scales = SCALES | load_format(settings.format).scales
    inventory = take_inventory([settings], scales)
    known = {"stream": [*STREAMS], "survey": [*scales], "daily": []}
    if kind not in known:
        raise InputError(f"There is no kind '{kind}'.{suggestion(kind, known)}")
    for of_kind, own in inventory.tables:
        known[of_kind].append(own)
    if name not in known[kind]:
        kinds = [each for each, names in known.items() if name in names]
        hint = f" Add kind='{kinds[0]}'." if kinds else suggestion(name, known[kind])
        raise InputError(f"{settings.path}: there is no {kind} '{name}'.{hint}")
    found = readings(inventory, (kind, name), (), 1).values()
    return (person for reading in found for person in read_people_data(*open_reading(reading)))
