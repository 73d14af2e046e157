"""Print a table as the manual has them."""

from problems.studies import Table


def show(title: str, table: Table) -> None:
    print(f"\n{title}\n\n{table.markdown()}", flush=True)
