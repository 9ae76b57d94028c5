"""Where fixes come from: advisories, tables of commits and commit URLs."""
