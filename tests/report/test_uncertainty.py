import re
from html.parser import HTMLParser

import networkx as nx
import numpy as np
import pytest

from sna_helpers import ConvergenceError, load, node_measures, uncertainty
from sna_helpers.models.actor import MAX_NODES, fit_actor
from sna_helpers.models.result import Question

AWKWARD = {"US-National": "<script>x</script>", "UK-National": r"$\bad$ & 北京", "MIT": "{{ 7*7 }}"}


class Page(HTMLParser):
    """The tags, attributes and text of a saved report."""

    def __init__(self, report, folder):
        super().__init__()
        self.tags, self.attributes, self.text, self.figure_text = [], [], [], []
        report.save(folder / "report.html")
        self.feed((folder / "report.html").read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes += attributes

    def handle_data(self, data):
        (self.figure_text if self.tags[-1:] == ["text"] else self.text).append(data)


@pytest.fixture(scope="module")
def report():
    return uncertainty(nx.relabel_nodes(load("websites"), AWKWARD), seed=1)


def test_intervals_hold_the_hubs_and_state_their_question(report):
    assert report.question == Question.THESE_ACTORS
    assert report.question in " ".join(repr(report).split())
    assert report.check.passed
    assert report.reconstruction is None
    hub = report.nodes.loc[AWKWARD["UK-National"], "betweenness"]
    assert hub["lower"] <= hub["observed"] <= hub["upper"]
    observed = report.nodes["observed"].unstack()
    expected = node_measures(report.graph, report.measures)
    assert observed.loc[expected.index, expected.columns].to_numpy() == pytest.approx(expected)


def test_rank_probabilities_agree_with_one_another(report):
    totals = report.ranks.groupby("measure")[["p_top", "p_top_k"]].sum()
    assert totals.to_numpy() == pytest.approx(np.tile([1, 3], (7, 1)))
    top = report.top("indegree", 3)
    assert top.index[0] == AWKWARD["US-National"]
    assert top.to_dict() == report.table("indegree")["p_top_k"].to_dict()
    draws = report.intervals.draws["indegree"].to_pandas()
    lead = draws["Cambridge"] - draws["Glasgow"]
    expected = (lead > 0).mean() + (lead == 0).mean() / 2
    assert report.outranks("Cambridge", "Glasgow", "indegree") == pytest.approx(expected)
    with pytest.raises(ValueError, match="Did you mean 'Glasgow'"):
        report.outranks("Cambridge", "Glasgo", "indegree")


@pytest.mark.filterwarnings("error")
def test_the_page_is_self_contained_and_names_stay_text(report, tmp_path):
    page = Page(report, tmp_path)
    assert not {"script", "img", "iframe"} & set(page.tags)
    links = [value for name, value in page.attributes if re.search("href|src", name)]
    assert all(link.startswith(("#", "data:")) for link in links)
    assert page.tags.count("svg") == 2 + len(report.measures)
    assert set(AWKWARD.values()) <= set(page.text) & set(page.figure_text)
    assert report.methods in page.text
    with pytest.raises(ValueError, match=r"end in \.html"):
        report.save(tmp_path / "ties.csv")


def test_a_measure_that_fails_its_check_gets_no_ranks_but_advice(tmp_path):
    report = uncertainty(load("websites"), 'edges + mutual + nodematch("country")', seed=1)
    assert report.question == Question.LIKE_THIS
    assert report.nodes.loc[("UK-National", "betweenness"), "outside"]
    assert "betweenness" not in report.ranks.index.unique("measure")
    with pytest.raises(ValueError, match=r"no ranks for betweenness.*Try.*rreceiver"):
        report.top("betweenness")
    assert "† 102" in Page(report, tmp_path).text
    assert re.search("no ranks for.*betweenness", report.methods)


def test_a_fixed_choice_design_has_no_outdegree_intervals():
    graph = nx.DiGraph((i, (i + step) % 12) for i in range(12) for step in (1, 2 + i % 3))
    report = uncertainty(graph, draws=200, seed=1)
    assert "everyone named the same number of others (2)" in report.notes[0]
    assert report.measures == ["indegree", "betweenness", "harmonic", "pagerank"]
    assert "outdegree_centralization" not in report.network.index
    with pytest.raises(ValueError, match="no intervals for outdegree"):
        report.table("outdegree")


def test_unobserved_pairs_add_reconstructions(tmp_path):
    graph = load("sampson")
    graph.remove_edges_from(list(graph.out_edges("Basil")))
    graph.graph["unobserved"] = {("Basil", other) for other in graph if other != "Basil"}
    report = uncertainty(graph, draws=200, seed=1)
    assert report.nodes["observed"].isna().all()
    assert not report.nodes["outside"].any()
    assert "missing at random" in report.methods
    assert report.reconstruction.question == Question.WHAT_WAS
    sent = report.reconstruction.table("outdegree")
    assert sent.index[sent["lower"] < sent["upper"]].tolist() == ["Basil"]
    assert sent.loc["Gregory", "median"] == graph.out_degree("Gregory")
    assert Question.WHAT_WAS in Page(report, tmp_path).text


def test_missed_ties_raise_the_reconstructed_density():
    graph = load("florentine_marriage")
    report = uncertainty(graph, false_negative=0.3, draws=200, seed=1)
    density = report.reconstruction.network.loc["density"]
    assert density["observed"] == pytest.approx(nx.density(graph))
    assert density["observed"] <= density["lower"] < density["median"]
    assert "30%" in report.methods


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("graph", "chance_of_first"),
    [(nx.star_graph(7), 1), (nx.empty_graph(8, nx.DiGraph), 1 / 8), (nx.complete_graph(8), 1 / 8)],
    ids=["star", "empty", "complete"],
)
def test_extreme_graphs(graph, chance_of_first, tmp_path):
    report = uncertainty(graph, draws=400, seed=1)
    assert report.top("degree")[0] == pytest.approx(chance_of_first, abs=0.1)
    assert "nan" not in " ".join(Page(report, tmp_path).text).lower().split()


def test_one_seed_fixes_the_report_and_the_graph_is_left_alone():
    graph = load("florentine_business")
    first, second = (uncertainty(graph, draws=100, seed=4) for _ in range(2))
    assert first.nodes.equals(second.nodes)
    assert first.ranks.equals(second.ranks)
    assert nx.utils.graphs_equal(graph, load("florentine_business"))


@pytest.mark.parametrize(
    ("graph", "options", "cause"),
    [
        (nx.path_graph(MAX_NODES + 1), {}, f"limit.*{MAX_NODES}.*node_measures"),
        (nx.path_graph(2), {}, "at least 3 nodes"),
        (nx.path_graph(5), {"top": 0}, "top must be"),
        (nx.path_graph(5), {"draws": 10}, "at least 100 draws"),
    ],
)
def test_refusals(graph, options, cause):
    with pytest.raises(ValueError, match=cause):
        uncertainty(graph, **options)


def test_only_the_default_model_gets_a_third_dimension_when_two_do_not_converge(monkeypatch):
    attempts = []

    def stuck_in_a_plane(specification, patient=True, **options):
        attempts.append(patient)
        if "d=2" in specification.formula:
            raise ConvergenceError("R-hat is too high.")
        return fit_actor(specification, patient=patient, **options)

    monkeypatch.setattr("sna_helpers.report.building.fit_actor", stuck_in_a_plane)
    monkeypatch.setattr("sna_helpers.models.actor.fit_actor", stuck_in_a_plane)
    families = load("florentine_marriage")
    report = uncertainty(families, seed=1)
    assert report.fit.positions().sizes["axis"] == 3
    assert "fitted with three" in report.notes[0]
    assert "euclidean(d=3)" in report.methods
    with pytest.raises(ConvergenceError):
        uncertainty(families, "edges + euclidean(d=2)", seed=1)
    # Only the attempt that has another to follow it may give up early.
    assert attempts == [False, True, True]
