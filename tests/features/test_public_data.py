"""Agreement with RAPIDS' test cases, and with what was published on StudentLife."""

import pandas as pd
import pytest

from moodtrace.features.location.sensor import overall_log_variance
from moodtrace.readers.notebook import read
from support import AsLogged

NEW_YORK = "America/New_York"


@pytest.fixture(scope="module", params=["daily", "morning"])
def rapids(request, outside_data, tmp_path_factory):
    cases = outside_data("rapids_cases")
    files = {
        f"{name}.csv": (cases / f"input/phone_{name}_raw.csv").read_bytes()
        for name in ("screen", "calls", "messages")
    }
    config = {"time": {"segments": {"morning": "06:00-12:00"}}}
    days = AsLogged(tmp_path_factory.mktemp("rapids"), files, config, timezone=NEW_YORK).daily
    mornings = days.filter(regex="_morning$").rename(columns=lambda name: name[: -len("_morning")])
    ours = {"daily": days, "morning": mornings}[request.param]

    def both(device, sensor):
        theirs = pd.read_csv(cases / f"expected/{device}/phone_{sensor}.csv").query(
            f"local_segment_label == '{request.param}'"
        )
        theirs.index = theirs["local_segment_start_datetime"].str[:10]
        assert len(theirs) >= (6 if request.param == "daily" else 2)
        return ours.loc[device].loc[theirs.index], theirs.rename(
            columns=lambda name: name.removeprefix(f"phone_{sensor}_rapids_")
        )

    both.segment = request.param
    return both


@pytest.mark.parametrize("device", ["android", "ios"])
def test_screen(rapids, device):
    ours, theirs = rapids(device, "screen")
    assert list(ours["screen_unlock_minutes"]) == pytest.approx(
        list(theirs["sumdurationunlock"]), abs=0.002
    )
    # RAPIDS counts a session in every segment that it touches, as it does a call.
    if rapids.segment == "daily":
        assert list(ours["screen_unlock_count"]) == list(theirs["countepisodeunlock"])


def test_messages(rapids):
    ours, theirs = rapids("android", "messages")
    for kind in ("received", "sent"):
        assert list(ours[f"messages_{kind}_count"]) == list(theirs[f"{kind}_count"])


def test_calls(rapids, outside_data):
    """RAPIDS counts a call that runs into a segment there too."""
    ours, theirs = rapids("android", "calls")
    raw = (
        pd.read_csv(outside_data("rapids_cases") / "input/phone_calls_raw.csv")
        .query("device_id == 'android'")
        .drop_duplicates()
    )
    opens = pd.Timedelta(hours=6 if rapids.segment == "morning" else 0)
    start, end = (
        (
            pd.to_datetime(time, unit="ms", utc=True).dt.tz_convert(NEW_YORK).dt.tz_localize(None)
            - opens
        ).dt.strftime("%F")
        for time in (raw["timestamp"], raw["timestamp"] + 1000 * raw["call_duration"])
    )
    for code, kind in enumerate(("incoming", "outgoing", "missed"), start=1):
        carried = (
            end[(start != end) & (raw["call_type"] == code)]
            .value_counts()
            .reindex(theirs.index, fill_value=0)
        )
        assert list(ours[f"calls_{kind}_count"]) == list(theirs[f"{kind}_count"] - carried)


def test_studentlife_gives_the_published_figures(outside_data):
    """Wang et al. 2014 for the PHQ-9; Saeb et al. 2016 for its link with location variance."""
    source = {
        "format": "studentlife",
        "path": str(outside_data("studentlife")),
        "timezone": NEW_YORK,
    }
    answers = pd.concat({data.participant: data.frame for data in read("phq9", "survey", **source)})
    post = answers.query("wave == 'post'")["score:total"].droplevel(1)
    assert (len(post), round(post.mean(), 2), round(post.std(), 2)) == (38, 6.26, 5.84)
    variance = pd.Series(
        {
            data.participant: overall_log_variance(data.frame, data.clock)
            for data in read("location", **source)
        }
    )
    assert post.corr(variance) == pytest.approx(-0.44, abs=0.06)
