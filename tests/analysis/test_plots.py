import matplotlib.pyplot as plt
import networkx as nx
import numpy as np
import pytest
from matplotlib.colors import to_hex
from matplotlib.figure import Figure

import sna_helpers as sna
from tests.analysis.fits import hide, known, model_3, random_graph


@pytest.fixture(autouse=True)
def close_figures():
    yield
    plt.close("all")


def test_a_check_draws_what_was_observed_and_marks_failures():
    figure = sna.check(model_3(), seed=1).plot()
    panels = {ax.get_xlabel(): ax for ax in figure.axes}
    assert len(panels) == 12 and figure.get_figwidth() <= 6
    assert panels["density"].lines[-1].get_xdata()[0] == pytest.approx(76 / 306)
    assert panels["indegree"].lines[-1].get_ydata()[13] == 1
    assert [text.get_text() for text in panels["indegree centralization"].texts] == ["fails"]
    assert not panels["density"].texts


def test_two_models_share_the_panels():
    websites, names = sna.load("websites"), ["density", "distances", "betweenness", "model"]
    old, new = (sna.check(fit, names, seed=1) for fit in (known(websites, 0.1), model_3()))
    figure = old.plot(names, label="$ of ^$", beside={"Model 3": new}, figure=Figure())
    figure.draw_without_rendering()
    assert [text.get_text() for text in figure.legends[0].texts][1:] == ["Model 3", "observed"]
    assert len(figure.axes[0].patches) == 2 and not plt.get_fignums()


@pytest.mark.parametrize("color", [["grey", "#009E73"], {"new": "green", "old": "grey"}])
def test_each_model_can_be_given_its_colour(color):
    check = sna.check(model_3(), "density", seed=1)
    [ax] = check.plot(label="old", beside={"new": check}, color=color).axes
    shades = [to_hex(patch.get_facecolor()).upper() for patch in ax.patches]
    assert shades == [sna.COLORS["grey"], sna.COLORS["green"]]


def test_checks_of_different_networks_do_not():
    one, other = (sna.check(known(random_graph(9, p, 1), p), "density") for p in (0.2, 0.6))
    with pytest.raises(ValueError, match="different networks"):
        one.plot(beside={"other": other})


@pytest.mark.filterwarnings("error")
def test_constant_and_undefined_statistics_can_be_drawn():
    figure = sna.check(known(nx.empty_graph(4), 1e-9), draws=100, seed=1).plot()
    assert "undefined" in [text.get_text() for ax in figure.axes for text in ax.texts]


def test_a_histogram_holds_every_draw():
    found = sna.intervals(model_3(), ["density", "hierarchy", "lubness"], seed=1)
    for measure in found.network.index:
        assert found.plot(measure).patches[0].get_data().values.sum() == pytest.approx(1)


def test_node_intervals_are_named_and_coloured_by_an_attribute():
    ax = sna.intervals(model_3(), "degree", seed=1).plot("degree", color="country")
    assert [label.get_text() for label in ax.get_yticklabels()] == list(sna.load("websites"))
    assert [text.get_text() for text in ax.get_legend().texts] == ["UK", "US", "observed"]


def test_intervals_take_one_colour_and_refuse_an_unknown_attribute():
    found = sna.intervals(model_3(), ["degree", "density"], seed=1)
    assert to_hex(found.plot("density", color="#123456").patches[0].get_facecolor()) == "#123456"
    assert to_hex(found.plot("degree", color="#123456").collections[0].get_color()[0]) == "#123456"
    with pytest.raises(ValueError, match="Did you mean 'country'"):
        found.plot("degree", color="contry")


def test_a_large_network_shows_its_highest_nodes_and_says_so():
    result = known(hide(random_graph(80, 0.1, 1), [0]), np.linspace(0.01, 0.9, 80))
    ax = sna.intervals(result, "indegree", draws=100, seed=1).plot("indegree")
    assert "of 80 nodes" in ax.get_xlabel()
    assert min(int(label.get_text()) for label in ax.get_yticklabels()) > 10
