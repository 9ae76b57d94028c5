"""A commit as changed files, functions and lines."""
