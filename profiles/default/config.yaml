cores: all
# A killed run must need no more than to be run again; moodtrace takes a lock of its own.
rerun-incomplete: true
nolock: true
# The default solves a linear program each time a job ends, which takes longer than many jobs.
scheduler: greedy
