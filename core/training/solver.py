"""Minimises a convex loss over sparse rows, staying near a prior."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, sparse

Floats = NDArray[np.floating]


def solve(
    rows: sparse.csr_array,
    loss: Callable[[Floats], tuple[float, Floats]],
    penalty: float,
    start: Floats,
    floor: Floats,
    bias: float | None = None,
) -> tuple[Floats, float]:
    """The weights above `floor`, and the bias if there is one, that minimise `loss` while staying near `start`."""
    transposed = rows.T.tocsr()
    reach = 0.0 if bias is None else 3.0  # the bias is a feature this large, and so hardly penalised
    origin = np.append(start, bias / reach if bias else 0)

    def objective(solution: Floats) -> tuple[float, Floats]:
        value, slope = loss(rows @ solution[:-1] + reach * solution[-1])
        # The floor is a steep penalty, since SciPy's bounds take longer to set up than this takes to solve.
        moved, sunk = solution - origin, np.append(np.minimum(solution[:-1] - floor, 0), 0)
        gradient = np.append(transposed @ slope, reach * slope.sum()) + penalty * (moved + 20 * sunk)
        return value + penalty * (moved @ moved + 20 * sunk @ sunk) / 2, gradient

    options = {"maxiter": 40, "maxcor": 6, "ftol": 1e-3}
    solution = optimize.minimize(objective, origin, jac=True, method="L-BFGS-B", options=options).x
    return solution[:-1], float(reach * solution[-1])
