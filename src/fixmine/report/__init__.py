"""What a dataset holds, as typed records."""
