"""The report, which names nobody, and the quality page, which does."""

from pathlib import Path

from moodtrace.report.pages import quality_page, report_page
from moodtrace.steps.job import Job
from moodtrace.storage import read_json, write_text


def run(job: Job) -> None:
    results, study = job.output("report").parent, job.settings
    for analysis in study["analyses"].values():
        analysis["notes"] = list(
            dict.fromkeys(note for path in analysis["notes"] for note in read_json(Path(path)))
        )
    write_text(report_page(results, study), job.output("report"))
    write_text(quality_page(results, study), job.output("quality"))
    notes = [
        f"{name}: {note}\n"
        for name, analysis in study["analyses"].items()
        for note in analysis["notes"]
    ]
    synthetic = [
        f"The cohort '{name}' is synthetic: its results say nothing about people.\n"
        for name in study["synthetic"]
    ]
    write_text("".join(synthetic + notes), job.output("notes"))
