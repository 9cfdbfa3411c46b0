"""TOTEM: Ice Age Hunters, and a bag of Sunstones and Earthstones."""
