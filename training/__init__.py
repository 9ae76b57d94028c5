"""Making the labelled set, and training the scorer on it. Not part of the installed package."""
