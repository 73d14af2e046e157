"""The default searches on the stack machine. The command reads them, so nothing heavy loads."""

from dataclasses import replace

from problems.experiments._search import Search

PARITY = Search(population=200, generations=100, tournament=7, loser_tournament=7, max_len=200)
REGRESSION = replace(PARITY, mutation_rate=0.3)
