"""Rules for people: as a listing, as Python and as a graph."""
