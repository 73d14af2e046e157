"""Short trees that behave like long ones."""
