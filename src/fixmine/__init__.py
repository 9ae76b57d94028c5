"""Turn published vulnerabilities into datasets of vulnerable and fixed functions."""
