import sys
from pathlib import Path

from snakemake.utils import min_version

min_version("9.0")

# In a checkout, the code beside this file wins over any installed copy.
sys.path.insert(0, str(Path(workflow.basedir, "scripts")))


report: "rules/captions/workflow.rst"


include: "rules/common.smk"
include: "rules/features.smk"
include: "rules/quality.smk"
include: "rules/windows.smk"
include: "rules/statistics.smk"
include: "rules/models.smk"
include: "rules/rolling.smk"
include: "rules/evidence.smk"
include: "rules/report.smk"


rule all:
    default_target: True
    input:
        rules.report.output,


# A spec lists its job's inputs, so it can be written only now. A cluster's job writes none.
if workflow.is_main_process:
    write_specs(plan, in_conda=IN_CONDA, to_run=not workflow.output_settings.dryrun)
gc.freeze()
gc.enable()
