"""Annotators: each file adds one kind of finding about a commit, file or function."""
