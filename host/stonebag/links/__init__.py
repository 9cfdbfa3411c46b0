"""Outputs that leave the reader: the hall's broker and Discord. They see only what players see."""
