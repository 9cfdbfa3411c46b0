"""The games' rules and odds. Pure: no clock, file or device."""
