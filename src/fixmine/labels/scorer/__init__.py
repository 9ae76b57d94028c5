"""The scorer: how likely it is that an edit is the fix, from its signs and from the rest of its commit."""
