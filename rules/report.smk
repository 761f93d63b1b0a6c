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
        png=f"{RESULTS}/{{section}}/figures/{{figure}}.png",
        pdf=f"{RESULTS}/{{section}}/figures/{{figure}}.pdf",
        table=f"{RESULTS}/{{section}}/figures/{{figure}}.csv",
        caption=f"{RESULTS}/{{section}}/figures/{{figure}}.txt",
    log:
        f"{LOGS}/figures/{{section}}.{{figure}}.log",
    conda:
        ENVIRONMENT
    params:
        command=plan.command,
    shell:
        "{params.command:q} output:log={log:q}"


rule figures:
    """Every figure."""
    input:
        plan.figures,


rule report:
    """The report and the quality page."""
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
        report=f"{RESULTS}/report.html",
        quality=f"{RESULTS}/quality/report.html",
        notes=f"{RESULTS}/notes.txt",
    log:
        f"{LOGS}/report.log",
    conda:
        ENVIRONMENT
    params:
        command=plan.command,
    shell:
        "{params.command:q} output:log={log:q}"
