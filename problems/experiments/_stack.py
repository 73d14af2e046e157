"""The default search on the stack machine. The command reads it, so nothing heavy loads."""

from problems.experiments._search import Search

STACK_MACHINE = Search(
    population=200, generations=100, tournament=7, loser_tournament=7, max_len=200
)
