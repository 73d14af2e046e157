"""All of this package that `deap_canonical` and `problems` may import."""
