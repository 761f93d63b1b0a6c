"""One person's stream, as the workflow gives it to its sensor."""

from collections import defaultdict
from dataclasses import replace

import pandas as pd

from moodtrace.errors import InputError, suggestion
from moodtrace.features import load_sensor
from moodtrace.features.sensor import PARTICIPANT
from moodtrace.localtime import as_dates
from moodtrace.readers.discovery.buckets import readings
from moodtrace.readers.discovery.inventory import Inventory
from moodtrace.readers.discovery.people import loose_id
from moodtrace.readers.file_sets import open_reading
from moodtrace.readers.streams import PersonData, read_people_data
from moodtrace.steps.study.cohort import CohortPlan
from moodtrace.streams import STREAMS
from moodtrace.undated import with_date_labels


def _person(inventory: Inventory, stream: str, participant: str) -> PersonData:
    if inventory.roster.person(participant).excluded:
        raise InputError(f"'{participant}' is excluded from the study, so their data are not read.")
    own = {
        key: [raw for raw in files if raw.participant in (None, participant)]
        for key, files in inventory.files.items()
    }
    narrowed = replace(inventory, files=defaultdict(list, own))
    known = {raw.participant for raw, _ in inventory.raw_files() if raw.participant}
    known |= set(inventory.attributes)
    found = None
    # To the end, where the problems of the files are raised.
    for reading in readings(narrowed, ("stream", stream), (), 1).values():
        for person in read_people_data(*open_reading(reading)):
            known.add(person.participant)
            found = person if person.participant == participant else found
    if found:
        return found
    if participant in known:
        raise InputError(f"'{participant}' has no rows of {stream}.")
    alike = [name for name in sorted(known) if loose_id(name) == loose_id(participant)]
    hint = suggestion(alike[0] if alike else participant, sorted(known), or_list=False)
    raise InputError(f"There is no participant '{participant}'.{hint}")


def read_stream(
    cohort: CohortPlan, inventory: Inventory, stream: str, participant: str
) -> pd.DataFrame:
    person, sensor = _person(inventory, stream, participant), load_sensor(stream)
    person.frame.attrs[PARTICIPANT] = participant
    settings = sensor.settings.model_validate(cohort.options[stream])
    rows = sensor.screen_rows(person.frame, settings)[0].reset_index(drop=True)
    time = rows["time"].to_numpy()
    rows.insert(0, "date", as_dates(person.clock.days(time)))
    rows.insert(1, "local_time", pd.to_datetime(time + person.clock.offsets(time), unit="ms"))
    instants = [column.name for column in STREAMS[stream].columns if column.kind == "instant"]
    for name in rows.columns.intersection(["time", *instants]):
        rows[name] = pd.to_datetime(rows[name], unit="ms", utc=True)
    return with_date_labels(rows)
