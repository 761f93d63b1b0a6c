"""What real devices write, on inputs whose right values were worked out apart from the product."""

import numpy as np
import pytest
import yaml

from support import Read

MAY_6, MAY_7, NAN = "2024-05-06", "2024-05-07", np.nan
TRIP = {"location_distance_km": 10, "location_home_minutes": 870}
NIGHT = {"sleep_log_wake_minute": 420, "sleep_log_nap_count": 0}
# By case: the people, the date, and the right values.
CASES = {
    "accelerometer-zero-rows": [
        ("p", MAY_6, {"accelerometer_max_magnitude": 9.81, "accelerometer_mean_magnitude": 9.81})
    ],
    "actigraphy-nonwear-blips": [
        ("p", MAY_6, {"actigraphy_worn_minutes": 0, "actigraphy_counts": NAN})
    ],
    "beats-ectopic": [("ectopic", MAY_6, {"beats_rmssd_ms": 40})],
    "beiwe-shifted-longitude": [("shifted", MAY_6, TRIP)],
    "gps-long-gap-midnight": [("moves dozes", MAY_7, TRIP)],
    "gps-silent-at-rest": [("moves dozes", MAY_7, TRIP)],
    "gps-teleport": [("one two aftergap", MAY_6, {**TRIP, "location_max_home_distance_km": 5})],
    "heart-rate-spot-readings": [
        ("halfhour jitter offmarks onmarks", MAY_6, {"heart_rate_mean_bpm": 70}),
        ("halfhour", MAY_6, {"steps_count": 3000}),
    ],
    "home-night-shift": [
        ("p", "2024-05-15", {"location_home_minutes": 930}),
        ("p", "2024-05-12", {"location_home_minutes": 1440}),
    ],
    "screen-on-two-phones": [("p", MAY_6, {"screen_on_minutes": 30})],
    "sleep-regularity-day-sleeper": [
        ("day night", f"2024-05-{day}", {"sleep_log_regularity_index": 100}) for day in (10, 16, 19)
    ],
    "sleep-resynced": [("early later", MAY_7, {**NIGHT, "sleep_log_asleep_minutes": 450})],
    "sleep-split-night": [
        ("two", MAY_7, {**NIGHT, "sleep_log_asleep_minutes": 440}),
        ("three", MAY_7, {**NIGHT, "sleep_log_asleep_minutes": 430}),
    ],
    "steps-local-time-flying-west": [
        ("p", MAY_7, {"steps_count": 11165, "steps_worn_minutes": 1860})
    ],
    "steps-two-sources": [("aligned offset", MAY_6, {"steps_count": 7200})],
}


@pytest.mark.parametrize("case", CASES)
def test_the_right_value(outside_data, tmp_path, case):
    folder = outside_data("faults") / "sensors" / case
    config = yaml.safe_load((folder / "moodtrace.yaml").read_text())
    source = config.pop("data") | {"path": str(folder / "data")}
    daily = Read(tmp_path, config=config, **source).daily
    for people, date, expected in CASES[case]:
        for person in people.split():
            found = daily.loc[(person, date), list(expected)].to_dict()
            assert found == pytest.approx(expected, rel=0.01, nan_ok=True), person
