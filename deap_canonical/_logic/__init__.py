"""What the primitives of a set mean."""
