"""`stonebag hall`: every table on one screen."""
