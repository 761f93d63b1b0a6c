# Use with `--workflow-profile slurm`, which takes the place of profiles/default.
# Lines that start with ? are Python, which Snakemake evaluates with yte.
__use_yte__: true
__definitions__:
  - import os
  - |
    def site():
        """The plugin would override these two variables of sbatch with its own guesses."""
        names = {"slurm_account": "SBATCH_ACCOUNT", "slurm_partition": "SBATCH_PARTITION"}
        return {key: repr(os.environ[name]) for key, name in names.items() if os.environ.get(name)}

executor: slurm
jobs: 100
# Of one Slurm job, so the members of a group run in turn.
cores: 1
retries: 3
latency-wait: 60
keep-going: true
rerun-incomplete: true
nolock: true
scheduler: greedy

# Each rule has its own memory and time.
default-resources: ?site()

# No job of a group may depend on another of it, or two of its batches could wait for each other.
groups:
  enrol: tables
  read_table: tables
  features: summaries
  surveys: summaries
  quality: summaries
  compute_statistic: statistics
  draw_figure: figures
  draw_people: figures
group-components:
  tables: 16
  summaries: 3
  statistics: 4
  figures: 24
