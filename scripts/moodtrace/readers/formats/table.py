"""Any CSV, Excel or Parquet files: the config's `tables` say everything."""

from moodtrace.readers.mapping import Format

FORMAT = Format()
