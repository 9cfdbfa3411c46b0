"""Reading the record back: lists, exports and the fairness audit's input."""
