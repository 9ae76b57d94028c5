"""The engine behind every language that tree-sitter parses. A language gives it a `Grammar`."""
