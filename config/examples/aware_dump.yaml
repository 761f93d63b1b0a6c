# An AWARE database dump: screen.csv, locations.csv, calls.csv, timezone.csv ..., each with all
# devices. participants.csv has `participant` and `device_id`, with several devices as `a;b`.
name: aware_dump
data:
  format: aware
  path: data/aware_dump
  timezone: America/New_York   # until a person's first row in timezone.csv
