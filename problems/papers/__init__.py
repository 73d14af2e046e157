"""The two papers' experiments, with their tables and figures."""
