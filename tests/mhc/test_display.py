import io
import pickle
import re

import pytest
from deap import gp
from matplotlib import pyplot

from deap_mhc import align, constants_alike


@pytest.fixture(autouse=True)
def close_figures():
    yield
    pyplot.close("all")


def test_columns_are_as_wide_as_their_genes():
    alignment = align(["DIV", 0.56, "x"], ["DIV", -0.125, "x", "ADD"], key=constants_alike)
    assert str(alignment) == "DIV 0.56   x -\nDIV -0.125 x ADD"
    assert str(align("漢a", "xa")) == "漢 a\nx  a"
    assert str(align([], [])) == "\n"


def test_a_gene_is_never_mistaken_for_a_gap_or_a_new_row():
    assert str(align("-\n ", "")) == "'-' '\\n' ' '\n-   -    -"


def test_the_nodes_of_trees_print_by_name():
    pset = gp.PrimitiveSet("main", 1)
    pset.addPrimitive(abs, 1)
    nodes = [pset.mapping["abs"], pset.mapping["ARG0"]]
    assert str(align(nodes, nodes[1:])) == "abs ARG0\n-   ARG0"


def test_an_alignment_outlives_changes_to_its_genomes():
    a = [1, 2]
    alignment = align(a, [1, 3])
    a.clear()
    assert str(pickle.loads(pickle.dumps(alignment))) == "1 2\n1 3"


def test_the_plot_colours_each_kind_of_column_and_keeps_text_as_text():
    ax = align(["a", r"$\bad{$", "c", "d"], ["A", "x", "c"], key=str.lower).plot()
    ax.figure.savefig(io.BytesIO())
    assert r"$\bad{$" in [text.get_text() for text in ax.texts]
    bars = [
        [tuple(path.get_extents().intervalx) for path in c.get_paths()] for c in ax.collections[:6]
    ]
    assert bars[0] == bars[1] == [(-0.5, 0.5), (1.5, 2.5)]  # matches, in each row
    assert bars[2] == bars[3] == [(0.5, 1.5)]
    assert bars[4:] == [[(2.5, 3.5)], []]


@pytest.mark.parametrize("length", [0, 5000])
def test_empty_and_long_alignments_plot_on_given_axes(length):
    ax = pyplot.subplots()[1]
    assert align(range(length), range(1, length)).plot(ax=ax) is ax
    assert not ax.texts


def test_the_legend_clears_the_distance_on_narrow_axes():
    ax = align("ab", "b").plot(ax=pyplot.Figure().subplots(1, 2)[0])
    ax.figure.draw_without_rendering()
    (label,) = ax.findobj(lambda part: "distance 1" in getattr(part, "get_text", str)())
    assert not label.get_window_extent().overlaps(ax.get_legend().get_window_extent())


def test_a_plot_is_saved_and_leaves_no_figure_open(tmp_path):
    align("ab", "b").plot(tmp_path / "new.png")
    assert (tmp_path / "new.png").read_bytes().startswith(b"\x89PNG") and not pyplot.get_fignums()
    ax = pyplot.figure().subfigures(2)[0].subplots()
    assert align("ab", "b").plot(str(tmp_path / "given.svg"), ax) is ax
    assert "distance 1" in (tmp_path / "given.svg").read_text()


def test_a_bad_path_is_named_before_anything_is_drawn(tmp_path):
    plot, ax = align("ab", "b").plot, pyplot.subplots()[1]
    with pytest.raises(TypeError, match="Pass axes as ax="):
        plot(ax)
    with pytest.raises(TypeError, match="ax must be matplotlib's axes, got Figure"):
        plot(ax=ax.figure)
    for name, message in [("a.txt", "picture format"), ("missing/a.png", "does not exist")]:
        with pytest.raises(ValueError, match=message):
            plot(tmp_path / name, ax)
    assert not ax.collections


def test_jupyter_shows_the_rows_with_genes_as_text():
    page = align(["<b>", "x", "y"], ["<b>", "y"])._repr_html_()
    cells = re.findall(r'<td title="(\w+)"[^>]*>(.*?)</td>', page)
    assert [text for _, text in cells] == ["&lt;b&gt;", "x", "y", "&lt;b&gt;", "-", "y"]
    assert [kind for kind, _ in cells[:3]] == ["match", "unpaired", "match"]
    assert "the first 2,000 of 3,000 columns" in align([0] * 3000, [0] * 3000)._repr_html_()
