"""Finding functions with regular expressions that step over their bodies, where no tree is needed."""
