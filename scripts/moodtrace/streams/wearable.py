"""The streams that come from a ring, a watch or a pulse reading."""

from moodtrace.streams.schema import Column, Stream, optional

WEARABLE_STREAMS = {
    "sleep": Stream(
        (
            Column("total_seconds", "number"),
            *(
                optional(name, "number")
                for name in (
                    "in_bed_seconds",
                    "rem_seconds",
                    "latency_seconds",
                    "efficiency",
                    "hrv",
                )
            ),
        ),
        from_phone=False,
        dated=True,
    ),
    "activity": Stream(
        (Column("steps", "number"), optional("met", "number")), from_phone=False, dated=True
    ),
    "beats": Stream((Column("interval_ms", "number"),), from_phone=False),
    "pulse": Stream((Column("red", "number"),), from_phone=False),
}
