"""The peer's side of features.py: niimpy's daily features that match ours, a person at a time."""

import sys
from pathlib import Path

import pandas as pd
from niimpy.preprocessing import application, communication, location, screen

DAILY = {"resample_args": {"rule": "1D"}}
POSITION = {"latitude_column": "latitude", "longitude_column": "longitude", **DAILY}


def read(path: Path, zone: str) -> pd.DataFrame:
    rows = pd.read_csv(path).assign(user=path.parent.name, device="phone")
    rows.index = (
        pd.DatetimeIndex(pd.to_datetime(rows["timestamp"], unit="ms", utc=True))
        .tz_convert(zone)
        .rename(None)
    )
    return rows.assign(datetime=rows.index)


def features(folder: Path, zone: str) -> list[pd.DataFrame]:
    screens, calls, apps, fixes = (
        read(folder / f"{name}.csv", zone)
        for name in ("screen", "calls", "applications_foreground", "locations")
    )
    calls["call_type"] = calls["call_type"].map({1: "incoming", 2: "outgoing", 3: "missed"})
    apps["application_name"] = apps["package_name"]
    fixes = fixes.rename(columns={"double_latitude": "latitude", "double_longitude": "longitude"})
    return [
        screen.screen_count(screens, **DAILY),
        screen.screen_duration(screens, **DAILY),
        communication.call_count(calls, **DAILY),
        communication.call_duration_total(calls, **DAILY),
        application.app_count(apps, **DAILY),
        location.location_distance_features(fixes, **POSITION),
        location.location_significant_place_features(fixes, **POSITION),
    ]


if __name__ == "__main__":
    people = sorted(path for path in Path(sys.argv[1]).iterdir() if path.is_dir())
    pd.concat(table for folder in people for table in features(folder, sys.argv[2])).to_csv(
        "niimpy.csv"
    )
