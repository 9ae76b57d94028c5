"""The dataset file: its schema, its one writer and its queries."""
