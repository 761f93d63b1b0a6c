"""Finding a cohort's files and people, and sharing them among jobs."""
