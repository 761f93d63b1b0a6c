"""A paper's methods, written from a run's settings and from its tables."""

from collections.abc import Iterator
from dataclasses import dataclass

import pandas as pd

from moodtrace.counting import counted
from moodtrace.features.variants import SENSING
from moodtrace.labels.text import capitalised
from moodtrace.report.formatted import Formatted
from moodtrace.report.methods.claim import claim_paragraph
from moodtrace.report.methods.definitions import READY_MADE, definitions, used_by, used_features
from moodtrace.report.methods.evidence import evidence_paragraph
from moodtrace.report.methods.outcome import outcome_paragraphs
from moodtrace.report.methods.prediction import prediction_paragraphs
from moodtrace.report.methods.references import cited, reference
from moodtrace.report.methods.sensing import sensing_paragraphs
from moodtrace.report.methods.software import software_paragraph
from moodtrace.report.methods.statistics import statistics_paragraphs
from moodtrace.report.run import AnalysisRun, Run
from moodtrace.report.words import listed, paragraph, participants, quoted, was


@dataclass(frozen=True)
class Methods:
    sections: dict[str, list[str]]
    """Paragraphs by heading."""
    definitions: Formatted

    def _body(self) -> list[str]:
        blocks = [block for heading, own in self.sections.items() for block in (heading, *own)]
        lines = [": ".join(row) for row in self.definitions.rows]
        return [*blocks, self.definitions.title, *lines] if lines else blocks

    @property
    def citations(self) -> list[str]:
        return cited("\n".join(self._body()))

    @property
    def references(self) -> list[str]:
        return list(map(reference, self.citations))

    def text(self) -> str:
        """A paragraph a line, to paste."""
        return "\n\n".join([*self._body(), "References", *self.references]) + "\n"


def _cohorts(study: Run) -> Iterator[str]:
    counts = study.table("quality/people")
    for name in study.formats:
        own = counts[counts["cohort"] == name] if "cohort" in counts else counts
        who = own.set_index("who")["people"]
        kind = "simulated " * (name in study.synthetic)
        subject = (
            f"cohort {quoted(study.labels.cohort(name))}" if "cohort" in counts else "data set"
        )
        excluded, sensed = who["excluded"], who["with daily features"]
        yield (
            f"The {kind}{subject} held {participants(who['enrolled'])}, "
            + ("all of whom " if sensed == who["enrolled"] else "of whom ")
            + f"{excluded:,} {was(excluded)} marked as excluded and " * bool(excluded)
            + f"{f'{sensed:,}' if sensed else 'none'} " * bool(sensed != who["enrolled"])
            + "had daily features."
        )


def _features(study: Run, used: pd.DataFrame) -> str:
    def streams(own: pd.DataFrame) -> str:
        named = [name for name in own["stream"] if name != SENSING] or own["stream"]
        names = (study.labels.inline(study.labels.stream(name)) for name in named)
        return listed(names, 60)

    def size(own: pd.DataFrame) -> str:
        return counted(own["feature"].nunique(), "feature")

    made, supplied = (used[(used["unit"] == READY_MADE) == each] for each in (False, True))
    hourly = [each.by_moment for each in study.analyses]
    periods = ["each calendar day in the participant's local time"] * (
        not hourly or not all(hourly)
    )
    periods += ["the hour before each answer"] * any(hourly)
    return paragraph(
        len(made)
        and f"The {size(made)} used (see the appendix) {was(made['feature'].nunique())} computed "
        f"for {' or '.join(periods)}, from these data streams: {streams(made)}.",
        len(supplied)
        and f"The study's own tables supplied {size(supplied)} ready-made ({streams(supplied)}). "
        "Their definitions and their handling of missing time were not checked.",
    )


def _of_analysis(study: Run, run: AnalysisRun) -> dict[str, list[str]]:
    sections = {
        "outcome and sample": outcome_paragraphs(
            run, used_by(study, run), among_cohorts=len(study.formats) > 1
        ),
        "statistical analysis": statistics_paragraphs(run),
        "primary prediction analysis": [claim_paragraph(run)],
        "exploratory prediction analyses": [*prediction_paragraphs(run), evidence_paragraph(run)],
    }
    if run.settings.rolling:
        forecasts = [*prediction_paragraphs(run), *sections.pop("primary prediction analysis")]
        del sections["exploratory prediction analyses"]
        sections["forecasts"] = [*forecasts, evidence_paragraph(run)]
    start = f"{run.labels.analysis(run.name)}: " * (len(study.analyses) > 1)
    return {capitalised(start + heading): own for heading, own in sections.items()}


def methods(study: Run) -> Methods:
    used = used_features(study)
    sections = {
        "Participants and data": [paragraph(*_cohorts(study)), _features(study, used)],
        "Sensing and wear time": sensing_paragraphs(study, used),
    }
    for each in study.analyses:
        for heading, own in _of_analysis(study, each).items():
            # Two analyses may have been given one label.
            sections.setdefault(heading, []).extend(own)
    sections["Software"] = [software_paragraph(study, set(used["feature"]), set(used["stream"]))]
    filled = {heading: list(filter(None, own)) for heading, own in sections.items() if any(own)}
    return Methods(filled, definitions(study))
