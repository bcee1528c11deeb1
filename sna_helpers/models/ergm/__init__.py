"""The Bayesian fit of an ERGM whose pairs depend on each other.

`runs` simulates networks, `pooled` and `smooth` are two ways to estimate the likelihood from
them, `chains` samples the posterior, and `fitting` repeats these steps until they agree.
"""

from .fitting import fit_posterior

__all__ = ["fit_posterior"]
