"""Benchmark problems for the operators, and the studies that run them."""
