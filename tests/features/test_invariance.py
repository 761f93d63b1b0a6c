"""No feature looks ahead, and neither the order of rows nor their batching leaves a trace."""

import shutil

import numpy as np
import pandas as pd
import pytest

from moodtrace.config.simulation import Simulation
from moodtrace.features import SENSORS, load_sensor
from moodtrace.simulate.study import write_study
from support import Read

STREAMS = ["screen", "location", "calls", "messages", "apps", "conversation", "network", "mood"]
SEGMENTS = {
    "night": "22:00-05:30",
    "weekend": "weekend",
    "lit": {"when": "screen_on", "features": "apps"},
}


def config_of(layout):
    at_home = (
        {"at_home": {"when": "home", "features": ["calls", "screen"]}} if layout == "aware" else {}
    )
    scaling = {"scaling": ["zscore", "minmax"], "scaled_features": "screen", "scaling_min_days": 2}
    return {"time": {"segments": SEGMENTS | at_home, **scaling}}


@pytest.fixture(scope="module", params=["aware", "carat"])
def study(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("whole")
    streams = STREAMS if request.param == "aware" else None
    simulation = Simulation(
        people=4,
        days=16,
        layout=request.param,
        streams=streams,
        travel_share=0.6,
        gap_rate=0.2,
        dropout=0,
        ios_share=0.4,
        enrolment_days=1,
        spoil={"dead_app": 0.2, "dead_streams": 0.2, "nights_off": 0.2},
    )
    write_study(simulation, [2], folder / "data")
    return (
        folder,
        request.param,
        Read(folder, config=config_of(request.param), format=request.param),
    )


def edited(study, folder, edit, **config):
    shutil.copytree(study[0] / "data", folder / "data")
    for path in folder.glob("data/*/*.csv"):
        edit(pd.read_csv(path, dtype=str)).to_csv(path, index=False)
    return Read(folder, format=study[1], config=config_of(study[1]) | config)


@pytest.mark.parametrize("moment", ["2024-03-08 11:00", "2024-03-12 04:30", "2024-03-16 20:00"])
def test_appending_data_changes_no_earlier_day(study, tmp_path, moment):
    cut = pd.Timestamp(moment, tz="UTC")
    seconds = 1000 if study[1] == "aware" else 1
    early = edited(
        study,
        tmp_path,
        lambda rows: rows[rows["timestamp"].astype(int) < cut.timestamp() * seconds],
    ).daily
    whole = study[2].daily
    # In the westernmost town a day ends at 05:00 UTC; then the 24 hours.
    settled = whole[
        pd.to_datetime(whole.index.get_level_values("date"), utc=True)
        + pd.Timedelta(hours=24 + 5 + 24)
        <= cut
    ]
    assert len(settled) >= 8
    nights = settled.filter(like="_night").columns
    days = settled.drop(columns=nights)
    pd.testing.assert_frame_equal(early.reindex_like(days), days, rtol=1e-9)
    # A night ends on the next day.
    nights = settled[nights].groupby("participant").head(-1)
    pd.testing.assert_frame_equal(early.reindex_like(nights), nights, rtol=1e-9)


def test_order_duplicates_and_buckets_change_nothing(study, tmp_path):
    def shuffled(rows):
        return pd.concat([rows, rows.sample(frac=0.3, random_state=1)]).sample(
            frac=1, random_state=2
        )

    again = edited(study, tmp_path, shuffled, buckets=3)
    pd.testing.assert_frame_equal(again.daily, study[2].daily, check_exact=True)
    kept = [each.rows.xs("kept", level="reason") for each in (again, study[2])]
    pd.testing.assert_series_equal(*kept)


def test_rows_add_up_to_the_rows_read(study):
    names = {
        "locations": "location",
        "applications_foreground": "apps",
        "plugin_studentlife_audio": "conversation",
        "plugin_ios_esm": "mood",
    }
    counted = study[2].rows.groupby(["participant", "stream"]).sum()
    for path in study[0].glob("data/*/*.csv"):
        stream = "apps" if path.stem == "samples" else names.get(path.stem, path.stem)
        assert counted[path.parent.name, stream] == len(pd.read_csv(path))


def test_every_feature_is_declared_under_its_streams_name(study):
    declared = {
        feature.name: stream for stream in SENSORS for feature in load_sensor(stream).features
    }
    assert all(name.startswith(f"{stream}_") for name, stream in declared.items())
    derived = study[2].daily.filter(
        regex="^location_at_|_(night|weekend|lit|at_home|zscore|minmax)$"
    )
    assert set(study[2].daily) - set(declared) - set(derived) == {"sensing_hours"}
    assert not np.isinf(study[2].daily.to_numpy()).any()
