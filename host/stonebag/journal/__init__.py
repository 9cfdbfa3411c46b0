"""The record: append-only events in SQLite, the records that they add up to, and the pictures."""
