"""The jobs that read a cohort's files and make its daily features."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from moodtrace.config.load import checked
from moodtrace.config.observed import Observed
from moodtrace.config.sources import Source
from moodtrace.config.study import Study
from moodtrace.config.time import Time
from moodtrace.errors import InputError, suggestion
from moodtrace.features import SENSORS, load_sensor
from moodtrace.features.sensing import FEATURES as SENSING
from moodtrace.features.sensing import HOURS
from moodtrace.features.sensor import Feature
from moodtrace.features.variants import Declared, with_variants
from moodtrace.plan.segments import SPELLS, check_time, segment_jobs
from moodtrace.plan.specs import Specs
from moodtrace.readers.discovery.buckets import bucket_count, bucket_of, readings
from moodtrace.readers.discovery.inventory import Inventory, Key, take_inventory
from moodtrace.readers.formats import FORMATS, load_format
from moodtrace.readers.mapping import Scales
from moodtrace.readers.rows.parsing import RawFile
from moodtrace.simulate.layouts import participant_ids, written_sources, written_tables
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


@dataclass
class CohortPlan:
    name: str
    folder: str
    inventory: Inventory | None = None
    """None for a synthetic cohort, whose files a job writes."""
    buckets: dict[Key, list[int]] = field(default_factory=dict)
    files_by_spec: dict[str, list[tuple[Key, RawFile]]] = field(default_factory=dict)
    settings: dict[str, dict[str, Any]] = field(default_factory=dict)
    """By sensor, for a spec. Those of a synthetic cohort may name a file that is yet to come."""
    features: dict[str, tuple[Feature, ...]] = field(default_factory=dict)
    """By sensor, all that it declares under those settings."""
    time: Time = field(default_factory=Time)
    observed: Observed = field(default_factory=Observed)
    people_named: dict[str, str] = field(default_factory=dict)
    """The participants in the user's side tables, each with the table's setting."""

    @property
    def synthetic(self) -> bool:
        return self.inventory is None

    @property
    def raw(self) -> list[str]:
        return [f"{self.folder}/raw"] if self.synthetic else []

    def names(self, kind: str) -> list[str]:
        return [name for of_kind, name in self.buckets if of_kind == kind]

    @property
    def sensors(self) -> list[str]:
        return [name for name in SENSORS if name in self.names("stream")]

    @property
    def feature_keys(self) -> list[Key]:
        return [("stream", name) for name in self.sensors] + [
            ("daily", name) for name in self.names("daily")
        ]

    def parts(self, keys: list[Key], suffix: str = "") -> list[str]:
        return [
            f"{self.folder}/{kind}/{name}/{bucket}"
            + (
                ".pickle"
                if kind == "stream" and name in SENSORS and not suffix
                else f"{suffix}.parquet"
            )
            for kind, name in keys
            for bucket in self.buckets[kind, name]
        ]

    def base_features(self, sensors: Sequence[str]) -> list[Declared]:
        """The daily features of these sensors, before the `time` settings add to them."""
        features = {name: self.features[name] for name in sensors}
        features["sensing"] = SENSING if self.time.day_of_week else (HOURS,)
        return [
            Declared(name, each) for name in features for each in features[name] if each.in_tables
        ]

    def declared(self) -> Iterator[dict[str, Any]]:
        """The features of the daily table."""
        return _entries(with_variants(self.base_features(self.sensors), self.time))

    def declared_before(self) -> Iterator[dict[str, Any]]:
        """The features that `Sensor.before` gives."""
        return _entries(
            Declared(stream, each)
            for stream in self.sensors
            for each in self.features[stream]
            if not (each.whole_days or STREAMS[stream].dated)
        )


def _entries(declared: Iterable[Declared]) -> Iterator[dict[str, Any]]:
    return ({"stream": each.stream, **vars(each.feature)} for each in declared)


def _configure_sensors(plan: CohortPlan, study: Study) -> None:
    for name in study.features:
        if name not in SENSORS:
            raise InputError(f"features: unknown sensor '{name}'.{suggestion(name, SENSORS)}")
    first = study.sources[plan.name][0]
    folders = [
        Path(each.path or "").expanduser()
        for each in study.sources[plan.name]
        if each.format == "aware"
    ]
    for name in SENSORS:
        sensor, given, unwritten = load_sensor(name), dict(study.features.get(name, {})), {}
        if (table := sensor.side_table) and table.setting not in given:
            if found := [path for each in folders if (path := each / table.file).is_file()]:
                given[table.setting] = str(found[0])
            elif first.synthetic and first.simulate.layout == "aware" and given.get("kinds"):
                unwritten[table.setting] = f"{plan.folder}/raw/{table.file}"
        settings = checked(sensor.settings, given, f"features.{name}")
        plan.settings[name] = settings.model_dump() | unwritten
        plan.features[name] = sensor.declared(settings)
        if table:
            for row in getattr(settings, table.setting):
                if person := getattr(row, "participant", ""):
                    plan.people_named[person] = f"features.{name}.{table.setting}"


def _check_people_named(plans: Sequence[CohortPlan]) -> None:
    """A misspelt id would leave a person without their own places, and so with 0 minutes."""
    known: set[str | None] = set()
    for plan in plans:
        if not (inventory := plan.inventory):
            return
        known |= set(inventory.roster.people)
        if inventory.roster.anyone:
            known |= {raw.participant for files in inventory.files.values() for raw in files}
    # The ids in a file that holds everyone are known only once it is read.
    for plan in plans if None not in known else []:
        for person, place in plan.people_named.items():
            if person not in known:
                hint = suggestion(person, map(str, known), or_list=False)
                raise InputError(f"{place}: the data have no participant '{person}'.{hint}")


def _add_reading(
    plan: CohortPlan,
    specs: Specs,
    key: Key,
    bucket: int,
    reading: dict[str, Any],
    segments: dict[str, Any],
    uses: list[str],
) -> str:
    kind, name = key
    plan.buckets.setdefault(key, []).append(bucket)
    if kind == "stream" and name in SENSORS:
        return specs.add(
            "sensor",
            (plan.name, name, bucket),
            {"key": key, "settings": plan.settings[name], **segments, **reading},
            SENSORS[name],
            *[SPELLS] * bool(segments["of"]),
            *uses,
        )
    return specs.add("table", (plan.name, kind, name, bucket), {"key": key, **reading}, *uses)


def _readings_needed(
    plan: CohortPlan, keys: list[Key]
) -> Iterator[tuple[Key, list[str], dict[str, Any]]]:
    """Each table, the streams that its job reads beside it, and what it computes by segment."""
    sensors = [name for name in SENSORS if ("stream", name) in keys]
    declared = with_variants(plan.base_features(sensors), plan.time)
    for kind, name in sorted(keys):
        if kind == "stream" and name in sensors:
            segments = segment_jobs(name, declared, plan.time, plan.settings)
            also = list(dict.fromkeys([*load_sensor(name).also_reads, *segments["of"]]))
            yield (kind, name), also, segments
        else:
            yield (kind, name), [], {}


def _keep_side_rows_of(plan: CohortPlan, inventory: Inventory) -> None:
    """A withdrawn person's home must not be copied into a spec."""
    for name, given in plan.settings.items() if not inventory.roster.anyone else ():
        if (table := (sensor := load_sensor(name)).side_table) and given[table.setting]:
            rows = getattr(sensor.settings.model_validate(given), table.setting)
            given[table.setting] = [
                tuple(row)
                for row in rows
                if not (person := getattr(row, "participant", "")) or person in inventory.attributes
            ]


def _plan_real(plan: CohortPlan, specs: Specs, study: Study, scales: Scales) -> None:
    plan.inventory = inventory = take_inventory(study.sources[plan.name], scales)
    _keep_side_rows_of(plan, inventory)
    keys = [key for key, files in inventory.files.items() if files]
    for key, also, segments in _readings_needed(plan, keys):
        for bucket, reading in readings(inventory, key, also, study.buckets).items():
            sets = {key: reading["own"]} | {
                ("stream", name): each for name, each in reading["beside"].items()
            }
            loaders = sorted(
                {table.loader for each in sets for table in inventory.tables[each] if table.loader}
            )
            path = _add_reading(plan, specs, key, bucket, {"reading": reading}, segments, loaders)
            plan.files_by_spec[path] = [
                (each, raw) for each, found in sets.items() for raw in found["files"]
            ]
    specs.add("people", (plan.name,), {"enrolment": inventory.enrolment()})


def _plan_synthetic(plan: CohortPlan, specs: Specs, study: Study, scales: Scales) -> None:
    source = study.sources[plan.name][0]
    simulation = source.simulate
    # Cohorts of one study must not be the same people.
    seed = [study.seed, *plan.name.encode()]
    specs.add(
        "simulate",
        (plan.name,),
        {
            "simulation": simulation.model_dump(mode="json"),
            "seed": seed,
            "timezone": source.timezone,
        },
    )
    sources: list[Source] = written_sources(simulation, plan.raw[0])
    found = {
        "sources": [each.model_dump(mode="json", exclude_defaults=True) for each in sources],
        "scales": {
            name: scales[name].model_dump(mode="json")
            for name in scales
            if name in SCALES or name.endswith("_baseline")
        },
    }
    formats = [FORMATS[each.format] for each in sources]
    count = study.buckets or bucket_count(simulation.people)
    for key, also, segments in _readings_needed(plan, written_tables(simulation)):
        for bucket in sorted({bucket_of(name, count) for name in participant_ids(simulation)}):
            job = {"found_in": found, "also": also, "bucket": bucket, "buckets": count}
            _add_reading(plan, specs, key, bucket, job, segments, formats)
    specs.add("people", (plan.name,), {"found_in": found}, *formats)


def plan_cohorts(study: Study, scales: Scales, specs: Specs, work: str) -> dict[str, CohortPlan]:
    plans = {}
    for name, sources in study.sources.items():
        plans[name] = plan = CohortPlan(
            name, f"{work}/cohorts/{name}", time=study.time, observed=study.observed
        )
        _configure_sensors(plan, study)
        (_plan_synthetic if sources[0].synthetic else _plan_real)(plan, specs, study, scales)
        keys = [key for key in plan.feature_keys for _ in plan.buckets[key]]
        declared = list(_entries(plan.base_features(plan.sensors)))
        rules = study.model_dump(include={"time", "observed"})
        specs.add("daily", (name,), {"keys": keys, "declared": declared, **rules})
    _check_people_named(list(plans.values()))
    check_time(
        study.time,
        [
            each
            for plan in plans.values()
            for each in with_variants(plan.base_features(plan.sensors), study.time)
        ],
        [name for plan in plans.values() for name in plan.names("daily")],
    )
    return plans
