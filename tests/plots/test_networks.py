from itertools import combinations

import matplotlib.pyplot as plt
import networkx as nx
import numpy as np
import pytest
from matplotlib.colors import to_hex
from scipy.spatial.distance import pdist

import sna_helpers as sna
from bookbuild.legibility import small_text
from sna_helpers.plots.artists import Arrowheads, Names
from sna_helpers.plots.style import STYLE

pytestmark = pytest.mark.filterwarnings("error")


def drawn(ax, kind):
    ax.figure.canvas.draw()
    return [artist for artist in ax.get_children() if isinstance(artist, kind)]


def circles(ax):
    return ax.collections[-1]


def colors(ax):
    return [to_hex(color).upper() for color in circles(ax).get_facecolors()]


def test_a_ring_is_laid_out_as_a_regular_polygon():
    xy = np.array(list(sna.layout(nx.cycle_graph(8)).values()))
    radii = np.linalg.norm(xy - xy.mean(0), axis=1)
    assert radii == pytest.approx(radii.mean(), rel=1e-3)


@pytest.mark.parametrize(
    "graph",
    [sna.load("faux_mesa_high"), nx.star_graph(20), nx.complete_graph(9), nx.empty_graph(7)],
    ids=["mesa", "star", "complete", "empty"],
)
def test_the_layout_repeats_and_keeps_nodes_apart(graph):
    xy = np.array(list(sna.layout(graph).values()))
    assert np.array_equal(xy, list(sna.layout(graph).values()))
    assert pdist(xy).min() > 0.1


@pytest.mark.parametrize("family", [nx.complete_graph, nx.star_graph, nx.path_graph])
def test_symmetric_graphs_of_any_size_have_a_layout(family):
    for size in [*range(2, 12), 60, 250]:
        assert pdist(list(sna.layout(family(size)).values())).min() > 0.01


def test_components_do_not_overlap():
    mesa = sna.load("faux_mesa_high")
    at = sna.layout(mesa)
    shapes = [np.array([at[node] for node in part]) for part in nx.connected_components(mesa)]
    for a, b in combinations(shapes, 2):
        assert (a.min(0) > b.max(0)).any() or (b.min(0) > a.max(0)).any()


@pytest.mark.parametrize("name", ["websites", "sampson", "florentine_marriage"])
def test_every_name_shows_and_none_collide(name):
    graph = sna.load(name)
    ax = sna.draw_network(graph)
    texts = drawn(ax, Names)[0].texts.values()
    boxes = [text.get_window_extent() for text in texts]
    assert [text.get_text() for text in texts] == list(graph)
    assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))
    assert all(ax.figure.bbox.contains(*corner) for box in boxes for corner in box.corners())


def test_the_arrowhead_touches_the_receiver():
    ax = sna.draw_network(nx.DiGraph([("A", "B")]), positions={"A": (0, 0), "B": (1, 0)})
    [heads] = drawn(ax, Arrowheads)
    [[tip, barb, _]] = heads.triangles(ax.figure.canvas.get_renderer())
    rim = ax.transData.transform((1, 0))[0] - heads.radii[1] * ax.figure.dpi / 72
    assert tip[0] == pytest.approx(rim, abs=1)
    assert barb[0] < tip[0]


def test_an_undirected_or_crowded_network_has_no_heads_or_names():
    assert not drawn(sna.draw_network(sna.load("faux_mesa_high")), Arrowheads | Names)


def test_groups_are_coloured_in_sorted_order_and_explained():
    websites = sna.load("websites")
    ax = sna.draw_network(websites, color="country")
    expected = {"UK": sna.COLORS["blue"], "US": sna.COLORS["orange"]}
    assert colors(ax) == [expected[country] for _, country in websites.nodes(data="country")]
    assert [text.get_text() for text in ax.get_legend().get_texts()] == ["UK", "US"]


def test_values_are_matched_by_node_and_not_by_order():
    color, size = {2: "#000003", 1: "#000002", 0: "#000001"}, {2: 4, 0: 0, 1: 1}
    ax = sna.draw_network(nx.path_graph(3), color=color, size=size)
    assert colors(ax) == ["#000001", "#000002", "#000003"]
    none, one, four = circles(ax).get_sizes()
    assert four - none == pytest.approx(4 * (one - none))


def test_a_quantity_gets_a_colour_bar_and_a_missing_value_is_white():
    ax = sna.draw_network(nx.path_graph(3), color=[0.5, np.nan, 2.0])
    assert ax.figure.axes[1].get_ylim() == (0.5, 2.0)
    assert colors(ax)[1] == "#FFFFFF"


@pytest.mark.parametrize("draw", [sna.draw_network, sna.draw_matrix])
@pytest.mark.parametrize(
    "graph",
    [
        nx.empty_graph(1),
        nx.empty_graph(["Ann", "Bob"], nx.DiGraph),
        nx.grid_2d_graph(2, 2),
        nx.Graph([("$^$", r"$\no$")]),
    ],
    ids=["one node", "no ties", "tuples", "dollar signs"],
)
def test_odd_graphs_are_drawn_and_left_alone(draw, graph):
    before = graph.copy()
    canvas = draw(graph).figure.canvas
    canvas.draw()
    assert np.ptp(np.asarray(canvas.buffer_rgba())) > 0
    assert nx.utils.graphs_equal(graph, before)


def test_the_matrix_has_senders_in_rows_and_marks_unobserved_pairs():
    graph = nx.DiGraph([("A", "B"), ("C", "A")], unobserved={("B", "C")})
    ax = sna.draw_matrix(graph, order=["C", "B", "A"])
    assert ax.images[0].get_array().tolist() == [[3, 0, 1], [2, 3, 0], [0, 1, 3]]
    assert [label.get_text() for label in ax.get_yticklabels()] == ["C", "B", "A"]


def test_the_matrix_can_be_grouped_by_an_attribute():
    graph = nx.empty_graph("ABC")
    nx.set_node_attributes(graph, {"A": 2, "B": 1, "C": 2}, "year")
    labels = sna.draw_matrix(graph, order="year").get_yticklabels()
    assert [label.get_text() for label in labels] == ["B", "A", "C"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"color": "contry"}, "Did you mean 'country'"),
        ({"color": [1, 2]}, "Expected 18 values"),
        ({"size": "country"}, "size needs a number"),
        ({"size": [-1] * 18}, "zero or more"),
        ({"positions": {"MIT": (0, 0)}}, "No value was given for Cambridge"),
        ({"labels": ["MTI"]}, "Unknown node 'MTI'"),
    ],
)
def test_bad_options_are_refused(options, message):
    with pytest.raises(ValueError, match=message):
        sna.draw_network(sna.load("websites"), ax=plt.gca(), **options)


@pytest.mark.parametrize("draw", [sna.draw_network, sna.draw_matrix])
@pytest.mark.parametrize("name", ["websites", "sampson", "florentine_marriage"])
def test_names_can_be_read_on_a_phone_until_the_figure_is_widened(draw, name):
    with plt.rc_context(STYLE):
        figure = draw(sna.load(name)).figure
        assert small_text(figure) is None
        figure.set_figwidth(6.2)
        assert "has 10 points" in small_text(figure)
