"""The host: joins vision, rules and hardware to the journal, the pages and the command line."""
