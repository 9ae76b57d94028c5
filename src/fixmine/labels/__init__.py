"""Policies: pure functions from evidence to a label."""
