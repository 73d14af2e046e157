"""Comparisons of search quality. They are long, and not timed."""
