"""Settings of a synthetic study."""

from datetime import date
from typing import Literal

from pydantic import Field

from moodtrace.options import OneOrMore, Options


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
        "heart "
        "rate on mood that differs from person to person.",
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
    ring_layout: Literal["mixed", "old_trends", "trends", "account", "api"] = Field(
        "mixed",
        description="Oura's layout for the streams `sleep` and `activity`; `mixed` takes turns.",
    )
    surveys: OneOrMore[str] = Field(["phq9"], description="Built-in questionnaires to write.")
    survey_every_days: int = Field(14, ge=1, description="Days between questionnaires.")
    baseline_survey: bool = Field(False, description="Also a questionnaire on the first day.")
    location_seconds: float = Field(300, ge=1, description="Seconds between fixes.")
    location_accuracy_m: float = Field(15, ge=0, description="The typical error of a fix.")
    ios_share: float = Field(0.25, ge=0, le=1, description="The share of people with an iPhone.")
    travel_share: float = Field(0.1, ge=0, le=1, description="The share who visit another zone.")
    dropout: float = Field(
        0.1, ge=0, lt=1, description="The chance of leaving after each questionnaire."
    )
    gap_rate: float = Field(0.04, ge=0, le=1, description="Gaps in sensing for each day.")
    lacking_share: float = Field(
        0, ge=0, le=1, description="The share of people who lack the last of `streams`."
    )
