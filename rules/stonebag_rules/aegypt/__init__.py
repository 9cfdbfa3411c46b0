"""The Aegypt house rules for Savage Worlds."""
