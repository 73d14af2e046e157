"""Maximum Homologous Crossover."""
