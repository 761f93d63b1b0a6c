"""A cohort's files and features."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from moodtrace.config.load import checked
from moodtrace.config.study import Study
from moodtrace.errors import InputError, suggestion
from moodtrace.features import SENSORS, load_sensor
from moodtrace.features.sensing import FEATURES as OF_SENSING
from moodtrace.features.sensing import HOURS
from moodtrace.features.sensor import Feature
from moodtrace.features.variants import SENSING, Declared, with_variants
from moodtrace.features.wearable.actigraph_wear import ActigraphSettings
from moodtrace.readers.discovery.buckets import bucket_count, split_streams
from moodtrace.readers.discovery.inventory import Inventory, Key, take_inventory
from moodtrace.readers.formats import load_format
from moodtrace.readers.mapping import Scales
from moodtrace.simulate.layouts import participant_ids, written_sources, written_tables
from moodtrace.steps.features.reading import Simulated
from moodtrace.streams import STREAMS
from moodtrace.surveys.scales import SCALES, Scale


def study_scales(study: Study) -> Scales:
    scales = dict(SCALES)
    for source in (source for sources in study.sources.values() for source in sources):
        for each in written_sources(source.simulate, "raw") if source.synthetic else [source]:
            scales |= load_format(each.format).scales
    for name, given in study.surveys.items():
        base = scales[name].model_dump() if name in scales else {}
        scales[name] = checked(Scale, base | given, f"surveys.{name}")
    return scales


class CohortPlan:
    def __init__(self, name: str, study: Study, scales: Scales, work: str) -> None:
        self.name = self.cohort = name
        self.settings, self.sources = study, study.sources[name]
        self.folder, self.synthetic = f"{work}/cohorts/{name}", self.sources[0].synthetic
        self.options: dict[str, dict[str, Any]] = {}
        """By sensor. Those of a synthetic cohort may name a file that is yet to come."""
        self.features: dict[str, tuple[Feature, ...]] = {}
        """By sensor, all that it declares under those options."""
        self._personal: dict[str, tuple[list[str], dict[str, list[tuple[Any, ...]]]]] = {}
        """By sensor whose side table names people: its kinds, and its rows by their owner."""
        self.side_files: dict[str, Path] = {}
        self.people_named: dict[str, str] = {}
        """The participants in the user's side tables, each with the table's setting."""
        self.buckets: dict[Key, list[int]] = {}
        self.split: dict[str, int] = {}
        """The streams whose files of everyone have a job of their own, and their buckets."""
        self.inventory: Inventory | None = None
        self.simulated: Simulated | None = None
        if self.synthetic:
            simulation = self.sources[0].simulate
            self.simulated = Simulated(
                sources=written_sources(simulation, f"{self.folder}/raw"),
                scales={k: v for k, v in scales.items() if k in SCALES or k.endswith("_baseline")},
                buckets=study.buckets or bucket_count(simulation.people),
            )
            self.keys = sorted(written_tables(simulation))
        else:
            self.inventory = take_inventory(self.sources, scales)
            self.keys = sorted(key for key, files in self.inventory.files.items() if files)
            self.split = split_streams(self.inventory, study.buckets)
        self.sensors = [each for each in SENSORS if ("stream", each) in self.keys]
        for sensor in SENSORS:
            self._configure(sensor, study.features.get(sensor, {}))
        for sensor in SENSORS:
            if "actigraph" in self.options[sensor]:
                self._share_actigraph(sensor)

    def _configure(self, name: str, given: dict[str, Any]) -> None:
        sensor, given = load_sensor(name), dict(given)
        table, unwritten = sensor.side_table, {}
        if table and table.setting not in given:
            folders = (each.path or "" for each in self.sources if each.format == "aware")
            usual = (Path(folder, table.file).expanduser() for folder in folders)
            if found := next(filter(Path.is_file, usual), None):
                given[table.setting] = str(found)
            elif (
                self.synthetic and self.sources[0].simulate.layout == "aware" and given.get("kinds")
            ):
                unwritten[table.setting] = f"{self.folder}/raw/{table.file}"
        settings = checked(sensor.settings, given, f"features.{name}")
        self.options[name], self.features[name] = settings.model_dump(), sensor.declared(settings)
        if table:
            if isinstance(path := given.get(table.setting), str):
                self.side_files[name] = Path(path).expanduser()
            rows = list(
                self._of_participants(getattr(settings, table.setting), name, table.setting)
            )
            self.options[name] |= {table.setting: list(map(tuple, rows))} | unwritten
            if any(getattr(row, "participant", "") for row in rows):
                by_owner: dict[str, list[tuple[Any, ...]]] = defaultdict(list)
                self._personal[name] = table.kinds(settings), by_owner
                for row in rows:
                    by_owner[row.participant].append(tuple(row))

    def options_for(
        self, sensor: str, among: Callable[[Iterable[str]], list[str]]
    ) -> dict[str, Any]:
        """Of a side table, only everyone's rows and those of the people that `among` picks."""
        if not (sensor in self._personal and (table := load_sensor(sensor).side_table)):
            return self.options[sensor]
        kinds, by_owner = self._personal[sensor]
        rows = [
            row for name in ("", *among(filter(None, by_owner))) for row in by_owner.get(name, [])
        ]
        return self.options[sensor] | {table.setting: sorted(rows, key=str), "kinds": kinds}

    def _share_actigraph(self, name: str) -> None:
        """A sensor whose rows the actigraph wrote takes its account of worn time."""
        given = self.settings.features.get(name, {})
        if isinstance(given.get("actigraph"), dict):
            raise InputError(f"features.{name}.actigraph: put these under features.actigraphy.")
        if (shares := self.options[name]["actigraph"]) is None:
            shares = "max_still_minutes" not in given and self._is_in_files_of_counts(name)
        if not shares:
            return
        if name in self.sensors and "actigraphy" not in self.sensors:
            raise InputError(f"features.{name}.actigraph: the data have no stream actigraphy.")
        wear = {key: self.options["actigraphy"][key] for key in ActigraphSettings.model_fields}
        hours = {"min_hours": wear["min_hours"]} if "min_hours" in self.options[name] else {}
        self._configure(name, hours | given | {"actigraph": wear})
        if self.inventory and (tables := self.inventory.tables.get(("stream", name))):
            tables[:] = [each.model_copy(update={"of_actigraph": True}) for each in tables]

    def _is_in_files_of_counts(self, name: str) -> bool:
        files = self.inventory.files if self.inventory else {}
        own, of_counts = (
            {Path(raw.path) for raw in files.get(("stream", each), [])}
            for each in (name, "actigraphy")
        )
        return bool(own) and own <= of_counts

    def read_beside(self, name: str) -> list[str]:
        """The other streams that a sensor needs. A watch's steps need no actigraph's counts."""
        apart = "actigraph" in self.options[name] and not self.options[name]["actigraph"]
        return [each for each in load_sensor(name).also_reads if not apart or each != "actigraphy"]

    def _of_participants(self, rows: Sequence[Any], sensor: str, setting: str) -> Iterator[Any]:
        """A withdrawn person's home must not be copied into a spec."""
        for row in rows:
            if person := getattr(row, "participant", ""):
                self.people_named[person] = f"features.{sensor}.{setting}"
            inventory = self.inventory
            if (
                not (person and inventory)
                or inventory.roster.anyone
                or person in inventory.attributes
            ):
                yield row

    @property
    def simulated_ids(self) -> list[str]:
        return participant_ids(self.sources[0].simulate)

    @property
    def enrolment(self) -> dict[str, Any] | None:
        return self.inventory.enrolment() if self.inventory else None

    def names(self, kind: str) -> list[str]:
        return [name for of_kind, name in self.keys if of_kind == kind]

    @property
    def feature_keys(self) -> list[Key]:
        ready_made = [key for key in self.keys if key[0] == "daily"]
        return [("stream", name) for name in self.sensors] + ready_made

    def parts(self, key: Key, suffix: str = "") -> list[Path]:
        """The tables that the reading jobs write."""
        return [Path(self.folder, *key, f"{each}{suffix}.parquet") for each in self.buckets[key]]

    @property
    def base_features(self) -> list[Declared]:
        """The daily features, before the `time` settings add to them."""
        features = {name: self.features[name] for name in self.sensors}
        features[SENSING] = OF_SENSING if self.settings.time.day_of_week else (HOURS,)
        return [
            Declared(name, each) for name in features for each in features[name] if each.in_tables
        ]

    def declared(self) -> list[Declared]:
        """The features of the daily table."""
        return list(with_variants(self.base_features, self.settings.time))

    def declared_before(self) -> list[Declared]:
        """The features that `Sensor.before` gives."""
        return [
            Declared(stream, each)
            for stream in self.sensors
            for each in self.features[stream]
            if not (each.whole_days or STREAMS[stream].dated)
        ]


def check_people_named(cohorts: Sequence[CohortPlan]) -> None:
    """A misspelt id would leave a person without their own places, and so with 0 minutes."""
    known: set[str | None] = set()
    for cohort in cohorts:
        if not (inventory := cohort.inventory):
            return
        known |= set(inventory.roster.people)
        if inventory.roster.anyone:
            known |= {raw.participant for files in inventory.files.values() for raw in files}
    # The ids in a file that holds everyone are known only once it is read.
    for cohort in cohorts if None not in known else []:
        for person, place in cohort.people_named.items():
            if person not in known:
                hint = suggestion(person, map(str, known), or_list=False)
                raise InputError(f"{place}: the data have no participant '{person}'.{hint}")
