"""A methods text, written from a run's settings and from its tables."""

from moodtrace.report.methods.analysis import data_paragraph, statistics_paragraph
from moodtrace.report.methods.evidence import evidence_paragraph
from moodtrace.report.methods.prediction import prediction_paragraphs
from moodtrace.report.methods.references import references
from moodtrace.report.run import Run
from moodtrace.report.words import listed, paragraph, people

Methods = dict[str, list[str]]
"""Paragraphs by heading."""


def _cohorts(run: Run) -> list[str]:
    counts, rows = run.table("quality/people"), run.table("quality/rows")
    sentences = []
    for name, formats in run.formats.items():
        own, kept = (
            table[table["cohort"] == name] if "cohort" in table else table
            for table in (counts, rows[rows["reason"] == "kept"])
        )
        who = own.set_index("who")["people"]
        source = f"read in the format {listed(formats)}"
        sentences.append(
            f"{f'The cohort {name}' if 'cohort' in counts else 'The study'} "
            f"({'simulated' if name in run.synthetic else source}) had {people(who['enrolled'])}, "
            f"of whom {who['excluded'] or 'none'} were marked as excluded and "
            f"{who['with daily features']:,} had daily features."
        )
        if len(kept):
            sentences.append(f"Its data were {listed(sorted(kept['stream']), 60)}.")
    return sentences


def _study(run: Run) -> list[str]:
    libraries = {name: each for name, each in run.versions.items() if name != "moodtrace"}
    return [
        paragraph(
            *_cohorts(run),
            "Features made from raw readings were computed for each participant's local day, and "
            "a day with no sensing was missing, not zero.",
        ),
        f"The work was done with moodtrace {run.versions['moodtrace']}, a Snakemake workflow "
        f"(Mölder et al. 2021), with the random seed {run.seed}. Its environment had "
        f"{listed((f'{name} {each}' for name, each in libraries.items()), 40)}.",
    ]


def methods(run: Run) -> Methods:
    text = {"Data and software": _study(run)}
    for each in run.analyses:
        paragraphs = [
            data_paragraph(each),
            statistics_paragraph(each),
            *prediction_paragraphs(each),
            evidence_paragraph(each),
        ]
        text[f"Analysis {each.name}"] = list(filter(None, paragraphs))
    return text | {"References": references(methods_text(text))}


def methods_text(text: Methods) -> str:
    """A paragraph a line, to paste."""
    blocks = [block for heading, paragraphs in text.items() for block in (heading, *paragraphs)]
    return "\n\n".join(blocks) + "\n"
