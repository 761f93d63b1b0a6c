"""Writing a whole synthetic study."""

from collections.abc import Callable, Mapping
from pathlib import Path

import pandas as pd
import pyarrow as pa
from pyarrow import csv

from moodtrace.arrays import Array
from moodtrace.config.simulation import Simulation
from moodtrace.localtime import as_dates
from moodtrace.progress import progress
from moodtrace.simulate.brighten import brighten_tables
from moodtrace.simulate.layouts import RING, is_brighten, participant_ids, streams_of
from moodtrace.simulate.mobility import named_places, plan_itinerary, take_fixes
from moodtrace.simulate.moments import beats, light, pulse, weather
from moodtrace.simulate.person import Person, draw_person
from moodtrace.simulate.phone import (
    Columns,
    apps,
    calls,
    conversation,
    messages,
    network,
    screen,
    snapshots,
    zones,
)
from moodtrace.simulate.questionnaires import questionnaire
from moodtrace.simulate.ring import mood, mood_as_questions, write_ring
from moodtrace.storage import write_csv

_AWARE_FILES: dict[str, tuple[str, Callable[[Person], Columns]]] = {
    "screen": ("screen", screen),
    "calls": ("calls", calls),
    "messages": ("messages", messages),
    "apps": ("applications_foreground", apps),
    "conversation": ("plugin_studentlife_audio", conversation),
    "network": ("network", network),
    "light": ("light", light),
    "weather": ("weather", weather),
    "beats": ("beats", beats),
    "pulse": ("pulse", pulse),
}
_RING_LAYOUTS = ("old_trends", "trends", "account", "api")
_ANDROID_ONLY = ("apps", "messages")


def _write(columns: Mapping[str, Array], path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    csv.write_csv(
        pa.table(dict(columns)), path, csv.WriteOptions(quoting_style="none", quoting_header="none")
    )


def _write_aware(person: Person, streams: list[str], folder: Path) -> dict[str, Array]:
    """Returns what the person truly did, by day."""
    _write(zones(person), folder / "timezone.csv")
    for stream in set(streams) & set(_AWARE_FILES):
        if person.attributes["platform"] == "android" or stream not in _ANDROID_ONLY:
            name, events = _AWARE_FILES[stream]
            _write(events(person), folder / f"{name}.csv")
    if "mood" in streams:
        as_questions = person.attributes["platform"] == "ios"
        _write(
            mood_as_questions(person) if as_questions else mood(person),
            folder / ("plugin_ios_esm.csv" if as_questions else "mood.csv"),
        )
    if "location" not in streams:
        return {}
    itinerary = plan_itinerary(person)
    _write(take_fixes(person, itinerary), folder / "locations.csv")
    return itinerary.truth


def _write_person(person: Person, number: int, folder: Path) -> dict[str, Array]:
    """Returns what the person truly did, by day."""
    simulation, own = person.simulation, folder / person.name
    lacks = person.random("lacking").random() < simulation.lacking_share
    streams = streams_of(simulation)[: -1 if lacks else None]
    for survey in simulation.surveys:
        _write(questionnaire(person, survey), own / f"{survey}.csv")
    if set(RING) & set(streams):
        mixed = simulation.ring_layout == "mixed"
        layout = _RING_LAYOUTS[number % len(_RING_LAYOUTS)] if mixed else simulation.ring_layout
        write_ring(person, layout, folder / "ring" / person.name)
    if simulation.layout == "aware":
        return _write_aware(person, streams, own)
    _write(snapshots(person, streams), own / "samples.csv")
    return {}


def write_study(
    simulation: Simulation, seed: list[int], folder: Path, zone: str | None = None
) -> None:
    """Raw files, the participant table, and `truth.csv` with each day's depression and travel."""
    tables: dict[str, list[pd.DataFrame]] = {}
    for number, name in enumerate(progress(participant_ids(simulation), "simulating")):
        person, truth = draw_person(name, simulation, [*seed, number], zone), {}
        if is_brighten(simulation):
            rows = brighten_tables(person)
        else:
            truth = _write_person(person, number, folder)
            rows = {"participants": pd.DataFrame([{"participant": name, **person.attributes}])}
            if truth:
                places = named_places(person, plan_itinerary(person))
                rows["places"] = pd.DataFrame({"participant": name, **places})
        days = {"date": as_dates(person.days), "depression": person.depression, "away": person.away}
        rows["truth"] = pd.DataFrame({"participant": name, **days, **truth})
        for table, own in rows.items():
            tables.setdefault(table, []).append(own)
    for table, pieces in tables.items():
        write_csv(pd.concat(pieces), folder / f"{table}.csv")
