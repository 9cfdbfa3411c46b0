"""The display, the lights and the buttons, whichever panel they are on."""
