# The feature tables that RAPIDS writes, one a participant, as ready-made daily features.
name: rapids
data:
  format: table
  path: data/rapids/processed/features
  tables:
    - daily: rapids
      files: "{participant}/phone_*.csv"
      columns: {date: local_segment_start_datetime}
      where: {local_segment_label: daily}   # the label of your whole-day segment
      features: ["phone_*"]
