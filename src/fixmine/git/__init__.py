"""Clones, objects and diffs."""
