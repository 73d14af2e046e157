"""Variation that knows the wanted outcomes: read a tree as rules, mend one, and write them back."""
