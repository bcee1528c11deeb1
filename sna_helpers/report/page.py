"""A report as one HTML page. The template escapes all text, node names included."""

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup
from matplotlib.figure import Figure

from ..analysis.statistics import FEATURES
from ..analysis.summaries import number
from ..plots.artists import Names
from ..plots.networks import draw_network
from ..reading import describe
from . import wording
from .figures import draw_measure, inline_svg, short
from .findings import Findings
from .report import Report

NODES_IN_A_FIGURE = 20
NODES_COMPARED = 6
NODES_NAMED_ON_THE_MAP = 30


def render(report: Report) -> str:
    """The page, with its style and its figures inside it."""
    environment = Environment(
        loader=PackageLoader(__package__, "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(number=number, chance=wording.chance, p_value=wording.p_value)
    description = describe(report.graph)
    return environment.get_template("template.html").render(
        report=report,
        description=description,
        wording=wording,
        features=FEATURES,
        nodes_in_a_figure=NODES_IN_A_FIGURE,
        nodes_compared=NODES_COMPARED,
        measure_figure=_measure_figure,
        network_figure=inline_svg(
            lambda figure: _draw_map(figure, report),
            f"The network: {description.nodes} nodes and {description.ties} ties.",
        ),
        check_figure=inline_svg(
            lambda figure: report.check.plot(figure=figure),
            "The network beside its replicates, a panel a statistic. The numbers are below.",
        ),
    )


def _measure_figure(findings: Findings, measure: str) -> Markup:
    table = findings.table(measure).head(NODES_IN_A_FIGURE)
    return inline_svg(
        lambda figure: draw_measure(figure, table, measure, findings.k),
        f"Intervals of {measure}, by node. {wording.leaders(findings, measure)}",
    )


def _draw_map(figure: Figure, report: Report) -> None:
    graph = report.graph
    busiest = sorted(graph, key=graph.degree, reverse=True)[:NODES_COMPARED]
    named = graph if len(graph) <= NODES_NAMED_ON_THE_MAP else busiest
    figure.set_size_inches(6, 4.6)
    ax = draw_network(graph, labels={node: short(node) for node in named}, ax=figure.subplots())
    # A halo would turn each name from text into outlines, in a font that lacks many scripts.
    for names in ax.findobj(Names):
        for text in names.texts.values():
            text.set_path_effects([])
