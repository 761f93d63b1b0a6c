"""Writing a whole synthetic study."""

from collections.abc import Callable, Mapping
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import csv

from moodtrace.arrays import Array
from moodtrace.config.sources import Simulation
from moodtrace.localtime import as_dates
from moodtrace.progress import progress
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
from moodtrace.simulate.layouts import RING, participant_ids, streams_of
from moodtrace.simulate.mobility import plan_itinerary, take_fixes
from moodtrace.simulate.person import Person, draw_person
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


def write_study(
    simulation: Simulation, seed: list[int], folder: Path, zone: str | None = None
) -> None:
    """Raw files, `participants.csv`, and `truth.csv` with each day's depression and travel."""
    people, truths = [], []
    for number, name in enumerate(progress(participant_ids(simulation), "simulating")):
        person = draw_person(name, simulation, [*seed, number], zone)
        lacks = person.random("lacking").random() < simulation.lacking_share
        streams = streams_of(simulation)[: -1 if lacks else None]
        truth = {}
        if simulation.layout == "carat":
            _write(snapshots(person, streams), folder / name / "samples.csv")
        else:
            truth = _write_aware(person, streams, folder / name)
        if set(RING) & set(streams):
            layout = (
                _RING_LAYOUTS[number % len(_RING_LAYOUTS)]
                if simulation.ring_layout == "mixed"
                else simulation.ring_layout
            )
            write_ring(person, layout, folder / "ring" / name)
        for survey in simulation.surveys:
            _write(questionnaire(person, survey), folder / name / f"{survey}.csv")
        people.append({"participant": name, **person.attributes})
        days = {"date": as_dates(person.days), "depression": person.depression, "away": person.away}
        truths.append(
            pd.DataFrame({"participant": np.full(len(person.days), name), **days, **truth})
        )
    write_csv(pd.DataFrame(people), folder / "participants.csv")
    write_csv(pd.concat(truths), folder / "truth.csv")
