"""From listed pairs to a graph: which values are ties, and whether they have a direction."""

from itertools import combinations

import networkx as nx
import numpy as np
import pandas as pd

from ..errors import listing
from .cells import TIE_WORDS, is_absent, is_number, numbers
from .records import Listing, Reading

CUSTOMARY_CODES = {8, 9, 10, 11, 77, 88, 97, 98, 99, 888, 998, 999, 9999}


def build_graph(
    edges: Listing,
    values: np.ndarray,
    directed: bool | None,
    threshold: float | None,
    reading: Reading,
) -> nx.Graph:
    """Make the graph. A pair that is listed more than once takes its largest value."""
    pairs = pd.DataFrame({"sender": edges.senders, "receiver": edges.receivers, "value": values})
    pairs["both_ways"] = edges.both_ways
    is_loop = pairs["sender"] == pairs["receiver"]
    if loops := (pairs["value"][is_loop] > 0).sum():
        reading.note(f"Dropped self-ties: {loops:,}.")
    pairs = pairs[~is_loop]
    _account_for_values(pairs["value"], edges.symmetry_tells, threshold, reading)
    is_stated = directed is not None
    if directed is None:
        directed = _direction(edges, pairs, reading)
    strongest = _merge(pairs, edges, directed, reading)

    names = np.array(edges.names, dtype=object)
    graph = nx.DiGraph() if directed else nx.Graph()
    graph.add_nodes_from((name, edges.attributes.get(name, {})) for name in names)
    ties = strongest[strongest["value"] >= threshold if threshold else strongest["value"] > 0]
    ends = names[ties["sender"]], names[ties["receiver"]]
    if (ties["value"] == 1).all():
        graph.add_edges_from(zip(*ends, strict=True))
    else:
        graph.add_weighted_edges_from(zip(*ends, ties["value"].tolist(), strict=True))
    unknown = strongest[strongest["value"].isna()]
    unobserved = set(zip(names[unknown["sender"]], names[unknown["receiver"]], strict=True))
    graph.graph["unobserved"] = unobserved | _unanswered(graph, edges.respondents, reading)
    if graph.graph["unobserved"]:
        graph.graph["roster"] = tuple(names)  # It tells removing nodes from renaming them.
    if directed and not is_stated and len(ties) >= 10 and nx.overall_reciprocity(graph) == 0:
        reading.doubt(
            "Read as directed, but no tie is returned. If each pair is listed once and has no "
            "direction, pass directed=False."
        )
    return graph


def pair_values(edges: Listing, reading: Reading) -> np.ndarray:
    """The number that each pair's text stands for, or NaN where the pair is unobserved."""
    which, texts = pd.factorize(edges.values)
    meaning = {text: np.nan for text in texts if is_absent(text) or text in reading.missing}
    meaning |= numbers([text for text in texts if is_number(text) and text not in meaning], reading)
    meaning = {
        text: TIE_WORDS[text.lower()] for text in texts if text.lower() in TIE_WORDS
    } | meaning
    is_loop = edges.senders == edges.receivers
    is_odd = np.array([text not in meaning for text in texts], dtype=bool)[which] & ~is_loop
    if is_odd.any():
        pair = is_odd.argmax()
        text, line = edges.values[pair], edges.lines[pair]
        raise ValueError(
            f"The value from {edges.names[edges.senders[pair]]!r} to "
            f"{edges.names[edges.receivers[pair]]!r}{f' (line {line})' if line else ''} is "
            f"{text!r}, not a number. Correct it or, if it means unobserved, "
            f"pass missing=[{text!r}]."
        )
    values = np.array([meaning.get(text, np.nan) for text in texts], dtype=float)
    codes = [float(code) for code in reading.missing if is_number(code) and "," not in code]
    return np.where(np.isin(values, codes), np.nan, values)[which]


def _account_for_values(
    values: pd.Series, is_matrix: bool, threshold: float | None, reading: Reading
) -> None:
    """Record how values become ties, and ask about any that look like codes."""
    counts = values.value_counts().sort_index()
    positive = [value for value in counts.index if value > 0]
    if codes := _likely_codes(counts.index.tolist(), is_matrix):
        found = listing(f"{code:g} ({counts[code]:,} times)" for code in codes)
        stated = [code if is_number(code) else repr(code) for code in sorted(reading.missing)]
        question = (
            f"The values include {found}. If that means unobserved, pass "
            f"missing=[{listing([*stated, *(f'{code:g}' for code in codes)])}]."
        )
        weakest = min(positive, default=1)
        if threshold is None:
            raise ValueError(f"{question} If it is a true value, pass threshold={weakest:g}.")
        if threshold > weakest:
            reading.doubt(question)
    if threshold and positive and threshold > positive[-1]:
        reading.doubt(f"No value reaches the threshold: the largest is {positive[-1]:g}.")
    is_tie = counts.index >= threshold if threshold else counts.index > 0
    outcomes = [
        f"{outcome} at {_span(part)}"
        for outcome, part in (("a tie", counts[is_tie]), ("no tie", counts[~is_tie]))
        if len(part)
    ]
    if absent := values.isna().sum():
        outcomes.append(f"unobserved at {listing([*sorted(reading.missing), 'NA'])} ({absent:,})")
    if threshold or absent or counts.index.tolist() not in ([], [1]):
        reading.note(f"Values, with their counts: {'; '.join(outcomes)}.")


def _span(counts: pd.Series) -> str:
    if len(counts) > 6:
        return f"{counts.index[0]:g} to {counts.index[-1]:g} ({counts.sum():,})"
    return listing(f"{value:g} ({count:,})" for value, count in counts.items())


def _likely_codes(distinct: list[float], is_matrix: bool) -> list[float]:
    """Negative values, and those that stand well apart from a short scale."""
    scale = max((value for value in distinct if value not in CUSTOMARY_CODES), default=0)
    apart = [value for value in distinct if value >= scale + 3 and 1 <= scale <= 7]
    apart += [
        value for value in distinct if value >= max(99, 5 * scale) and value not in apart and scale
    ]
    above_one = [value for value in distinct if value > 1]
    if is_matrix and 1 in distinct and 0 < len(above_one) <= 2 and above_one[0] > 3:
        apart = above_one
    return [value for value in distinct if value < 0][:5] + apart


def _direction(edges: Listing, pairs: pd.DataFrame, reading: Reading) -> bool:
    """What the file says or shows of its direction."""
    if edges.directed is not None:
        return edges.directed
    if not edges.symmetry_tells:
        raise ValueError(
            "An edge list does not say whether its ties have a direction. Pass directed=True "
            "(as with 'asks for advice') or directed=False (as with 'is married to')."
        )
    listed = pairs.loc[pairs["value"] != 0, ["sender", "receiver", "value"]].fillna(np.inf)
    cells = set(listed.itertuples(index=False, name=None))
    if any((receiver, sender, value) not in cells for sender, receiver, value in cells):
        return True
    reading.note("Symmetric, so read as undirected. Pass directed=True if that is chance.")
    return False


def _merge(pairs: pd.DataFrame, edges: Listing, directed: bool, reading: Reading) -> pd.DataFrame:
    """A row a pair. Without direction, a tie that either end reports is a tie."""
    ends = ["sender", "receiver"]
    is_matrix = len(pairs) == len(edges.names) * (len(edges.names) - 1) and edges.symmetry_tells
    if not is_matrix:
        _account_for_lists(pairs, edges, directed, reading)
    if directed:
        returned = pairs[pairs["both_ways"]].rename(
            columns=dict(zip(ends, ends[::-1], strict=True))
        )
        pairs = pd.concat([pairs, returned])
    else:
        pairs = pairs.assign(sender=pairs[ends].min(axis=1), receiver=pairs[ends].max(axis=1))
    grouped = pairs.groupby(ends, as_index=False, sort=False)["value"]
    strongest = grouped.max()
    if not directed and (differing := (grouped.min()["value"] < strongest["value"]).sum()):
        reading.doubt(
            f"The two ends of {differing:,} pairs disagree, and the larger value is kept."
        )
    elif not directed and edges.directed:
        reading.note("Directions were dropped: a tie either way is a tie.")
    return strongest


def _account_for_lists(
    pairs: pd.DataFrame, edges: Listing, directed: bool, reading: Reading
) -> None:
    """Record the pairs that a list repeats, and those that a list of all pairs leaves out."""
    ends = pairs[["sender", "receiver"]]
    repeats = ends.duplicated().sum()
    if repeats > pairs.duplicated().sum():
        reading.doubt(
            f"Merged repeated pairs ({repeats:,}) whose values differ: the largest is kept."
        )
    elif repeats:
        reading.note(f"Dropped repeated pairs: {repeats:,}.")
    size = len(edges.names)
    listed = len(ends) - repeats if directed else len(pd.DataFrame(np.sort(ends)).drop_duplicates())
    if not directed and (mirrored := len(ends) - repeats - listed):
        reading.note(f"Merged pairs that are listed both ways: {mirrored:,}.")
    unlisted = size * (size - 1) // (1 if directed else 2) - listed
    if unlisted and (pairs["value"] == 0).any():
        reading.note(f"Pairs that are not listed ({unlisted:,}) are non-ties, like those with 0.")


def _unanswered(
    graph: nx.Graph, respondents: set[str] | None, reading: Reading
) -> set[tuple[str, str]]:
    """The pairs of a survey on which nobody who answered could report."""
    if respondents is None or not (absent := [name for name in graph if name not in respondents]):
        return set()
    reading.note(f"No answer from {listing(absent, 8)}: the ties that they send are unobserved.")
    if graph.is_directed():
        return {(sender, receiver) for sender in absent for receiver in graph if receiver != sender}
    return set(combinations(absent, 2))
