"""The running reader: its threads, and what joins them."""
