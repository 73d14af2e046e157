"""Loops that breed a population."""
