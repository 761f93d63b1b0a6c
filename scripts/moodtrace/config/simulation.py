"""Settings of a synthetic study."""

from datetime import date
from typing import Any, Literal

from pydantic import Field

from moodtrace.options import OneOrMore, Options


def _chance(description: str) -> Any:
    return Field(0, ge=0, le=1, description=description)


class Spoil(Options):
    """`simulate.spoil`: what goes wrong with the devices. It changes nobody's behaviour."""

    dead_app: float = _chance("The chance each day that the app stops for hours or days.")
    dead_streams: float = _chance("The chance that each of a phone's logs stops for good.")
    nights_off: float = _chance("The chance each night that the phone is switched off.")
    not_worn: float = _chance("The chance each day that the watch or ring is taken off.")
    duty_cycle: float = _chance("The share of people whose sensors run only now and then.")
    on_change: float = _chance("The share of people whose sensors are silent while at rest.")
    split_records: float = _chance("The chance each day that records come in pieces.")
    repeats: float = _chance("The chance each day that records come twice.")
    outliers: float = _chance("The chance each day of impossible readings.")
    with_depression: float = Field(
        0,
        ge=-5,
        le=5,
        description="How far one SD of depression raises the log odds of each of these.",
    )


class Simulation(Options):
    """`simulate`: the size and the truth of a synthetic study."""

    people: int = Field(40, ge=1, le=100_000, description="People enrolled.")
    days: int = Field(42, ge=1, le=3650, description="Days of sensing for those who stay.")
    start: date = Field(date(2024, 3, 4), description="The first day of enrolment.")
    enrolment_days: int = Field(21, ge=1, description="People start over this many days.")
    effect: float = Field(
        0.6,
        ge=0,
        le=5,
        description="The shift in behaviour, in SDs between people, for one SD of depression. "
        "0 gives no signal.",
    )
    effects: dict[str, float] = Field({}, description="Another `effect` for some streams.")
    personal_share: float = Field(
        0.5,
        ge=0,
        le=1,
        description="For the hourly survey `sad_lonely`: the share of the effect of light and "
        "heart rate on mood that differs from person to person.",
    )
    stable_share: float = Field(
        0.75, ge=0, le=1, description="The share of depression's variance that is between people."
    )
    prevalence: float = Field(
        0.3, gt=0, lt=1, description="About this share of answers reach the usual cut-off."
    )
    layout: Literal["aware", "carat", "brighten_v1", "brighten_v2"] = Field(
        "aware", description="The format of the raw files."
    )
    streams: OneOrMore[str] | None = Field(
        None, description="Streams to write; default: the layout's phone streams."
    )
    ring_layout: Literal["mixed", "old_trends", "trends", "account", "api", "table"] = Field(
        "mixed",
        description="Oura's layout for the streams `sleep` and `activity`; `mixed` takes turns. "
        "`table` writes a watch's plain tables in its place.",
    )
    surveys: OneOrMore[str] = Field(["phq9"], description="Built-in questionnaires to write.")
    survey_every_days: int = Field(14, ge=1, description="Days between questionnaires.")
    baseline_survey: bool = Field(False, description="Also a questionnaire on the first day.")
    location_seconds: float = Field(300, ge=1, description="Seconds between fixes.")
    location_accuracy_m: float = Field(15, ge=0, description="The typical error of a fix.")
    ios_share: float = Field(0.25, ge=0, le=1, description="The share of people with an iPhone.")
    travel_share: float = Field(0.1, ge=0, le=1, description="The share who visit another zone.")
    shift_share: float = Field(0, ge=0, le=1, description="The share who work night shifts.")
    persistence: float = Field(
        0, ge=0, lt=1, description="The correlation of a day's ups and downs with the day before's."
    )
    winding: float = Field(
        0.3, ge=0, le=1, description="Journeys are longer than a straight line by this share."
    )
    dropout: float = Field(
        0.1, ge=0, lt=1, description="The chance of leaving after each questionnaire."
    )
    gap_rate: float = Field(0.04, ge=0, le=1, description="Gaps in sensing for each day.")
    lacking_share: float = Field(
        0, ge=0, le=1, description="The share of people who lack the last of `streams`."
    )
    spoil: Spoil = Field(Spoil(), description="Faults of the devices; by default, none.")
