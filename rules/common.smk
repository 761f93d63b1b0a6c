import re

from moodtrace.features import SENSORS
from moodtrace.plan.evidence_jobs import AUDIT_TABLES, EXTERNAL_TABLES, USEFULNESS_TABLES
from moodtrace.plan.model_jobs import SCORE_TABLES
from moodtrace.plan.start import start_run
from moodtrace.plan.study import plan_workflow
from moodtrace.statistics import STATISTICS

# There is no `configfile:` here: Snakemake would merge the demo into the user's study.
plan = plan_workflow(workflow.overwrite_configfiles, workflow.config_settings.config)
spec = plan.specs.path

RESULTS = plan.results
LOGS = f"{plan.work}/logs"
COHORT = f"{plan.work}/cohorts/{{cohort}}"
ANALYSIS = f"{plan.work}/analyses/{{analysis}}"
TABLES = f"{RESULTS}/{{analysis}}/tables"
tables = plan.table_patterns
ENVIRONMENT = "../envs/moodtrace.yaml"


wildcard_constraints:
    cohort="|".join(map(re.escape, plan.cohorts)),
    analysis="|".join(map(re.escape, plan.analyses)) or "(?!)",
    bucket=r"\d+",
    part=r"\d+",
    protocol=r"\w+",


onstart:
    start_run(plan, workflow.dag.needrun_jobs())
