"""`merge`: put together what several variants changed in one genome."""

from collections.abc import Iterable
from typing import Any

from ._edits import Edit, applied
from ._genes import Key, hashable
from ._genomes import as_list, both_trees
from ._sequences.edits import sequence_edits
from ._trees.edits import tree_edits


def merge(base: Any, variants: Iterable[Any], *, key: Key | None = None) -> list[Any]:
    """Return a new list: the base with every variant's edits, the earlier winning where they touch.

    Each variant is aligned with the base, and each run of differing columns is one edit. Two edits
    touch if they change the same gene, insert at the same place, or one inserts among genes that
    the other changes. For trees, the list holds the nodes of a well-typed tree. Like a slice, it
    shares its genes with the arguments, so clone it before you change a gene in place.

    :param key: Maps a gene to what is aligned. A change that the key ignores is still an edit.

    >>> "".join(merge("a red box", ["a big red box", "a red fox", "a red cox"]))
    'a big red fox'
    """
    genes = as_list(base)
    taken: list[Edit] = []
    claimed: set[int] = set()
    for variant in variants:
        if isinstance(variants, str) or _is_a_gene(variant, base):
            raise TypeError(f"variants must be a list of genomes, got the gene {variant!r} in it")
        for edit in edits_between(base, variant, key):
            if claimed.isdisjoint(edit.claims):
                taken.append(edit)
                claimed.update(edit.claims)
    return applied(genes, taken)


def _is_a_gene(variant: Any, base: Any) -> bool:
    """A word or a record passes for a genome, so a lone variant would be merged as nonsense."""
    is_suspect = isinstance(variant, str | tuple) and not isinstance(base, type(variant))
    return is_suspect and hashable(variant) in map(hashable, base)


def edits_between(base: Any, variant: Any, key: Key | None) -> list[Edit]:
    find = tree_edits if both_trees(base, variant) else sequence_edits
    return find(base, variant, key)
