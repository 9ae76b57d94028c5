"""Units of work, what still needs doing, and the workers that do it."""
