"""The table: takes commands, asks the rules, writes the journal, and only then announces."""
