"""Exports: which rows, under which columns, in which file format."""
