"""One module for each system of the rules, and a few that the systems share."""
