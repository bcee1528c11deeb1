"""Bayesian ERGMs beside ergmx.bergm: the worst effective sample size a CPU second.

Both use independent normal priors with sd 10 and their default settings. Our effective size
counts the error of the simulations as well as that of the chains.
"""

import warnings

import numpy as np

import sna_helpers as sna
from sna_helpers.models.convergence import diagnose
from sna_helpers.models.ergm.chains import exchange
from sna_helpers.models.ergm.runs import Simulator
from sna_helpers.models.priors import normal_prior

from .harness import first_call, has_python_peer, network, report, timed

PRIOR = 10.0
SAMPSON = 'edges + mutual + nodematch("group") + gwesp(0.25, fixed=TRUE)'
LECTURE = """edges + nodefactor("Race", levels=-5) + nodefactor("Sex", levels="F")
    + nodefactor("Grade") + nodematch("Sex") + nodematch("Race", diff=TRUE)
    + nodematch("Grade", diff=TRUE) + gwesp(0.25, fixed=TRUE)"""

# Network, whether it is directed, formula, and whether the peer is run on it.
CASES = {
    "Sampson": ("sampson", True, SAMPSON, True),
    "mesa small": (
        "faux_mesa_high",
        False,
        'edges + nodefactor("Sex") + nodematch("Grade") + nodematch("Race")'
        " + gwesp(0.5, fixed=TRUE)",
        True,
    ),
    "Florentine": ("florentine_marriage", False, "edges + kstar(2)", True),
    "Lazega": (
        "lazega_cowork",
        True,
        'edges + mutual + nodematch("office") + nodematch("practice") + gwesp(0.5, fixed=TRUE)',
        True,
    ),
    "mesa m2, fixed": ("faux_mesa_high", False, LECTURE, False),
    "Dixon": (
        "faux_dixon_high",
        True,
        'edges + mutual + absdiff("grade") + nodematch("race") + gwesp(0.25, fixed=TRUE)',
        False,
    ),
    "Magnolia": (
        "faux_magnolia_high",
        False,
        'edges + nodematch("Grade") + nodematch("Race") + gwesp(0.25, fixed=TRUE)',
        False,
    ),
}


def race(case: str, has_peer: bool) -> dict | None:
    name, directed, formula, with_peer = CASES[case]
    if (graph := network(name, directed)) is None:
        return None
    ours = timed(lambda: sna.fit(graph, formula, prior=PRIOR, seed=1).summary())
    ess = ours.value["ess"].min()
    row = {"model": case, "CPU s": ours.cpu, "wall s": ours.wall, "ESS/s": ess / ours.cpu}
    if has_peer and with_peer:
        import ergmx

        with warnings.catch_warnings(action="ignore"):  # Its R-hat is in the table instead.
            peer = timed(lambda: ergmx.bergm(graph, formula, seed=1))
        chains = np.asarray(peer.value.chains)
        theirs = diagnose(chains, list(ours.value.index))
        gaps = (ours.value["estimate"] - chains.mean(axis=(0, 1))) / ours.value["sd"]
        row |= {
            "ergmx CPU s": peer.cpu,
            "ergmx ESS/s": theirs["ess"].min() / peer.cpu,
            "ergmx R-hat": theirs["r_hat"].max(),
            "ratio": row["ESS/s"] * peer.cpu / theirs["ess"].min(),
            "gap in sd": gaps.abs().max(),
        }
    return row


def against_exchange(case: str, thinning: int) -> dict:
    """Our default fit beside a long run of the exchange algorithm, which fits no surface."""
    name, _, formula, _ = CASES[case]
    result = sna.fit(sna.load(name), formula, seed=1)
    ours, model = result.summary(), result.ergm
    prior = normal_prior(model.specification, model.design, None)
    simulator = Simulator(model, prior, np.random.default_rng(2))
    earlier = np.linalg.solve(prior.root, (result.coefficient_draws() - prior.mean).T).T
    run = timed(lambda: simulator.coefficients(exchange(simulator, earlier, 1000, thinning)))
    mean, sd = run.value.mean(axis=(0, 1)), run.value.std(axis=(0, 1))
    return {
        "model": case,
        "exchange CPU s": run.cpu,
        "exchange ESS": diagnose(run.value, model.names)["ess"].min(),
        "our ESS": ours["ess"].min(),
        "largest gap in sd": ((ours["estimate"] - mean) / sd).abs().max(),
        "least sd ratio": (ours["sd"] / sd).min(),
        "greatest sd ratio": (ours["sd"] / sd).max(),
    }


def main() -> None:
    warm_up = f"sna.fit(sna.load('sampson'), {SAMPSON!r}, seed=1)"
    print(f"First call, compiling included: {first_call(warm_up):.1f} CPU s")
    sna.fit(sna.load("sampson"), SAMPSON, seed=1)
    has_peer = has_python_peer("ergmx")
    report("Bayesian ERGMs", [row for case in CASES if (row := race(case, has_peer))])
    report(
        "Agreement with the exchange algorithm",
        [against_exchange("Sampson", 25), against_exchange("mesa m2, fixed", 25)],
    )
