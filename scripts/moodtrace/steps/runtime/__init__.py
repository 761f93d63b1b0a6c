"""How steps become jobs: specs, the digest of their code, the lock, and retiring results."""
