"""What the problems' runs share: the searches on linear genomes and on trees, and their record."""
