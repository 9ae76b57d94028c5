"""The functions, comments and tokens of a blob."""
