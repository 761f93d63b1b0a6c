"""The streams that come from a ring, a watch or a pulse reading."""

from moodtrace.streams.schema import Column, Stream, level, optional

# Waking states first. "asleep" is sleep of no known stage.
SLEEP_STAGES = ("awake", "restless", "asleep", "light", "deep", "rem")
HEART_ZONES = ("out_of_range", "fat_burn", "cardio", "peak")


def _figures(*names: str) -> tuple[Column, ...]:
    return tuple(optional(name, "number") for name in names)


WEARABLE_STREAMS = {
    "sleep": Stream(
        (
            Column("total_seconds", "number"),
            *_figures("in_bed_seconds", "rem_seconds", "latency_seconds", "efficiency", "hrv"),
            optional("bedtime_start", "instant"),
            optional("bedtime_end", "instant"),
            optional("main", "text"),
        ),
        from_phone=False,
        dated=True,
        several_a_day=True,
    ),
    "activity": Stream(
        (
            Column("steps", "number"),
            *_figures("met", "distance_km", "kcal"),
            *_figures("light_minutes", "moderate_minutes", "vigorous_minutes"),
        ),
        from_phone=False,
        dated=True,
    ),
    # Its `time` is the end of the sleep.
    "sleep_log": Stream(
        (Column("start", "instant"), *_figures("asleep_minutes"), optional("main", "text")),
        from_phone=False,
    ),
    "sleep_stages": Stream(
        (level("stage", *SLEEP_STAGES), Column("seconds", "number"), optional("main", "text")),
        from_phone=False,
    ),
    "steps": Stream((Column("steps", "number"), *_figures("seconds")), from_phone=False),
    "energy": Stream(_figures("kcal", "met", "intensity", "seconds"), from_phone=False),
    "actigraphy": Stream((Column("counts", "number"), *_figures("seconds")), from_phone=False),
    "heart_rate": Stream((Column("bpm", "number"), optional("zone", "text")), from_phone=False),
    "heart_summary": Stream(
        (Column("resting_bpm", "number"), *_figures(*(f"{zone}_kcal" for zone in HEART_ZONES))),
        from_phone=False,
        dated=True,
    ),
    "beats": Stream((Column("interval_ms", "number"),), from_phone=False),
    "pulse": Stream((Column("red", "number"),), from_phone=False),
}
