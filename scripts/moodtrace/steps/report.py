"""The report, the page of single people, the files to write a paper from, and the provenance."""

from pathlib import Path
from typing import Any

from moodtrace.config.analysis import Analysis
from moodtrace.config.observed import Observed
from moodtrace.report.checklist import checklist, checklist_table
from moodtrace.report.contents import contents, titled_tables
from moodtrace.report.findings import finding, findings_table
from moodtrace.report.formatted import formatted
from moodtrace.report.methods import methods, methods_text
from moodtrace.report.run import AnalysisRun, Run
from moodtrace.report.versions import versions
from moodtrace.report.writers.html import quality_page, report_page
from moodtrace.report.writers.latex import latex_document
from moodtrace.report.writers.word import write_word
from moodtrace.steps.job import Job
from moodtrace.steps.provenance import write_provenance
from moodtrace.storage import read_json, replacing, write_csv, write_text


def _run_of(study: dict[str, Any], results: Path) -> Run:
    analyses = [
        AnalysisRun(
            name,
            results / name,
            **each | {"notes": notes, "settings": Analysis(**each["settings"])},
        )
        for name, each in study["analyses"].items()
        for notes in [{Path(path).stem: read_json(Path(path)) for path in each["notes"]}]
    ]
    about = {key: study[key] for key in ("name", "seed", "observed", "synthetic", "formats")}
    about["observed"] = Observed(**about["observed"])
    return Run(**about, folder=results, analyses=analyses, versions=versions())


def _notes(run: Run) -> str:
    synthetic = [
        f"The cohort '{name}' is synthetic: its results say nothing about people.\n"
        for name in run.synthetic
    ]
    notes = [
        f"{each.name}: {note}\n"
        for each in run.analyses
        for notes in each.notes.values()
        for note in notes
    ]
    return "".join(dict.fromkeys(synthetic + notes))


def run(job: Job) -> None:
    study = _run_of(job.settings, job.output("report").parent)
    findings = {each.name: finding(each) for each in study.analyses}
    sections, text = contents(study), methods(study)
    entries = checklist(sections)
    write_text(report_page(study, findings, sections, text, entries), job.output("report"))
    write_text(quality_page(study), job.output("quality"))
    write_text(_notes(study), job.output("notes"))
    write_text(methods_text(text), job.output("methods"))
    write_csv(findings_table(study.analyses, findings), job.output("findings"))
    write_csv(items := checklist_table(entries), job.output("checklist"))
    tables = titled_tables(sections)
    title = study.name + " (with synthetic data)" * bool(study.synthetic)
    write_text(latex_document(title, tables), job.output("latex"))
    if entries:
        tables.append(formatted("TRIPOD+AI checklist", "", items.drop(columns="files")))
    with replacing(job.output("word")) as scratch:
        write_word(title, tables, scratch)
    write_provenance(job)
