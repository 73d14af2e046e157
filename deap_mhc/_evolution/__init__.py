"""What goes with the crossover: mutation, loops, and a count of what crossovers do."""
