"""Settings that say where the data are and how they are written."""

from datetime import date
from typing import Annotated, Literal, Self

import webencodings
from pydantic import AfterValidator, Field, model_validator

from moodtrace.config.simulation import Simulation
from moodtrace.errors import suggestion
from moodtrace.localtime import checked_zone
from moodtrace.options import Name, OneOrMore, Options, Zone
from moodtrace.streams import STREAMS


def _zone_or_local(name: str) -> str:
    return "local" if name.lower() == "local" else checked_zone(name)


def _known_encoding(label: str) -> str:
    if webencodings.lookup(label) is None:
        raise ValueError(f"unknown encoding '{label}'. Use a name such as windows-1252.")
    return label


class Spelling(Options):
    """How values are written. Set on a source, or on one of its tables."""

    times_in: Annotated[str, AfterValidator(_zone_or_local)] | None = Field(
        None,
        description="For times written with no zone: `local` (the participant's clock), `UTC` "
        "or a zone's name.",
    )
    date_order: Literal["day_first", "month_first"] | None = Field(
        None, description="For dates such as 03/04/2024."
    )
    decimal: Literal["point", "comma"] | None = Field(
        None, description="The decimal mark, for numbers such as 1,234."
    )
    encoding: Annotated[str, AfterValidator(_known_encoding)] = Field(
        "utf-8", description="For text files with no byte-order mark, such as `windows-1252`."
    )
    participant: str | None = Field(
        None, description="Whose data it is, where neither path nor column says so."
    )


class TableSettings(Spelling):
    """An entry of `tables`: some files, what they hold, and their columns."""

    files: OneOrMore[str] = Field(
        [], description="Patterns below `path`, with `*` and `{participant}`."
    )
    stream: str | None = Field(None, description="The sensor stream that the files hold; or")
    survey: Name | None = Field(None, description="the questionnaire that they hold; or")
    daily: Name | None = Field(None, description="a stream name for their ready-made features.")
    columns: dict[str, str] = Field({}, description="Our column's name: the file's.")
    items: list[str] = Field([], description="A survey's item columns, in order.")
    features: dict[str, str] | OneOrMore[str] = Field(
        ["*"], description="Daily columns to take: patterns, or new name: the file's name."
    )
    values: dict[str, str] = Field(
        {}, description="The file's code or word: our level, a survey's value, or `ignore`."
    )
    first_code: float | None = Field(
        None, description="The number that the file uses for a survey's lowest answer."
    )
    missing: OneOrMore[str] = Field([], description="Codes that mean no answer, such as 7 and 9.")
    where: dict[str, OneOrMore[str]] = Field({}, description="Keep only rows with these values.")
    unless: dict[str, OneOrMore[str]] = Field({}, description="Drop rows with these values.")
    dated: date | None = Field(
        None, description="The date of every row, for a survey with no dates."
    )
    momentary: bool = Field(
        False, description="Keep each of a day's answers to a survey, not only the last."
    )
    sheet: str | None = Field(None, description="An Excel sheet; default: the one that fits.")
    form: str | None = Field(None, description="A REDCap form's name, or a Beiwe survey's id.")

    @model_validator(mode="after")
    def _check_content(self) -> Self:
        if [self.stream, self.survey, self.daily].count(None) != 2:
            raise ValueError("give exactly one of stream, survey and daily")
        if self.stream and self.stream not in STREAMS:
            raise ValueError(f"unknown stream '{self.stream}'.{suggestion(self.stream, STREAMS)}")
        return self


class ParticipantSettings(Options):
    """`participants`, where the table's columns have other names."""

    file: str = Field(description="The table's path, below `path`.")
    columns: dict[str, str] = Field({}, description="Our column's name: the file's.")


class Source(Spelling):
    """`data`, or an entry of `cohorts`: one source, or a list for the same people."""

    format: str = Field(description="The layout of the files; see docs/formats.md.")
    path: str | None = Field(None, description="The folder of the data, or a single file.")
    timezone: Zone | None = Field(None, description="For participants with no zone of their own.")
    start: date | None = Field(None, description="The first day, for those with none of their own.")
    end: date | None = Field(None, description="The last day, likewise.")
    participants: ParticipantSettings | str | None = Field(
        None,
        description="The participant table below `path`, or `none`; default: participants.csv.",
    )
    study: Literal["v1", "v2"] | None = Field(
        None, description="For `format: brighten`: whose people to take."
    )
    tables: OneOrMore[TableSettings] = Field(
        [], description="Files to read in place of, or beside, the format's own."
    )
    simulate: Simulation = Field(Simulation(), description="For `format: synthetic`.")

    @property
    def synthetic(self) -> bool:
        return self.format == "synthetic"

    @model_validator(mode="after")
    def _check_path(self) -> Self:
        if self.synthetic and (self.path or self.tables or self.participants):
            raise ValueError("a synthetic source writes its own files; describe it under simulate")
        if not self.synthetic and not self.path:
            raise ValueError("add path, the folder or file that holds the data")
        if not self.synthetic and self.simulate != Simulation():
            raise ValueError("simulate is for format: synthetic")
        return self
