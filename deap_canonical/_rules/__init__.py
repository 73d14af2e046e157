"""A list of rules: its types, the way from a tree and back, and the inputs that it decides."""
