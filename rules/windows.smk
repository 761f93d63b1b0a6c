rule pool_windows:
    """Join an analysis's outcomes to their days."""
    input:
        unpack(plan.window_inputs),
        spec=spec("windows", "{analysis}"),
    output:
        windows=f"{RESULTS}/{{analysis}}/windows.csv",
        flow=f"{TABLES}/flow.csv",
        sample=f"{ANALYSIS}/sample.pickle",
        notes=f"{ANALYSIS}/notes/windows.json",
    log:
        f"{LOGS}/windows/{{analysis}}.log",
    conda:
        ENVIRONMENT
    params:
        command=plan.command,
    shell:
        "{params.command:q} output:log={log:q}"


rule windows:
    """The windows of every analysis."""
    input:
        plan.windows,
