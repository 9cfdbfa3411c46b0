"""Pictures to readings, and frames to handfuls."""
