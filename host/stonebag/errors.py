"""The error that reaches a user as a sentence."""


class InputError(Exception):
    """Something the user gave cannot be used. The message names the cause and the cure."""
