"""The command line for the Aegypt rules, built from the same forms as the console."""
