"""The sensors of a ring, a watch or a pulse reading."""

WEARABLE_SENSORS = {
    "sleep": "moodtrace.features.wearable.sleep:SENSOR",
    "activity": "moodtrace.features.wearable.activity:SENSOR",
    "beats": "moodtrace.features.wearable.beats:SENSOR",
    "pulse": "moodtrace.features.wearable.pulse:SENSOR",
}
