"""From a tree to its rules and back: the canonical form."""
