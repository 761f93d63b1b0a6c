"""The report, and the files to write a paper from."""
