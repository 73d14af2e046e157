"""Crossover and mutation, which move and edit whole rules."""
