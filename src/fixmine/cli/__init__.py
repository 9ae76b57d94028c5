"""The commands: one file each, with no logic."""
