from moodtrace.figures import NAMING_PEOPLE

FIGURE = f"{RESULTS}/{{section}}/figures/{{figure}}"
OF_PEOPLE = "|".join(NAMING_PEOPLE)


rule compare_with_paper:
    """Set the figures of a preset's paper beside ours."""
    input:
        spec=spec("paper", "{analysis}"),
        tables=plan.paper_tables,
    output:
        table=f"{TABLES}/side_by_side.csv",
    log:
        f"{LOGS}/paper/{{analysis}}.log",
    conda:
        ENVIRONMENT
    params:
        command=plan.command,
    shell:
        "{params.command:q} output:log={log:q}"


rule draw_figure:
    """Draw one figure, with its caption and its table."""
    input:
        spec=spec("figure", "{section}", "{figure}"),
        tables=plan.figure_tables,
    output:
        png=report(
            f"{FIGURE}.png",
            caption="captions/figure.rst",
            category="{section}",
            labels={"figure": "{figure}"},
        ),
        pdf=f"{FIGURE}.pdf",
        table=f"{FIGURE}.csv",
        caption=f"{FIGURE}.txt",
    log:
        f"{LOGS}/figures/{{section}}.{{figure}}.log",
    wildcard_constraints:
        figure=rf"(?!(?:{OF_PEOPLE})\.)[^/]+",
    conda:
        ENVIRONMENT
    params:
        command=plan.command,
        caption=lambda wildcards, output: Path(output.caption),
    shell:
        "{params.command:q} output:log={log:q}"


# These name participants, so `snakemake --report` must not take them.
use rule draw_figure as draw_people with:
    output:
        png=f"{FIGURE}.png",
        pdf=f"{FIGURE}.pdf",
        table=f"{FIGURE}.csv",
        caption=f"{FIGURE}.txt",
    wildcard_constraints:
        figure=OF_PEOPLE,


rule figures:
    """Every figure."""
    input:
        plan.figures,


rule report:
    """The report, the page of single people, the files to write from, and the provenance."""
    input:
        spec=spec("report", "all"),
        features=rules.features.output,
        surveys=rules.surveys.output,
        quality=rules.quality.output,
        windows=plan.windows,
        tables=plan.tables,
        figures=plan.figures,
        notes=plan.notes,
    output:
        report=report(f"{RESULTS}/report.html", caption="captions/report.rst", category="Report"),
        findings=report(
            f"{RESULTS}/findings.csv", caption="captions/findings.rst", category="Report"
        ),
        methods=report(
            f"{RESULTS}/manuscript/methods.txt", caption="captions/methods.rst", category="Report"
        ),
        word=report(
            f"{RESULTS}/manuscript/tables.docx", caption="captions/tables.rst", category="Report"
        ),
        latex=report(
            f"{RESULTS}/manuscript/tables.tex", caption="captions/tables.rst", category="Report"
        ),
        checklist=report(
            f"{RESULTS}/manuscript/tripod_ai.csv",
            caption="captions/checklist.rst",
            category="Report",
        ),
        quality=f"{RESULTS}/quality/report.html",
        notes=f"{RESULTS}/notes.txt",
        provenance=f"{RESULTS}/provenance.json",
    log:
        f"{LOGS}/report.log",
    conda:
        ENVIRONMENT
    params:
        command=plan.command,
    shell:
        "{params.command:q} output:log={log:q}"
