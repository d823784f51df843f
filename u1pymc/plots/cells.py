"""Integer charges as coloured cells."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.colors import Normalize
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike, NDArray

from u1pymc.theory.catalogue import FIELDS

COLOUR_MAP = "viridis"


def charge_symbol(field: str, generation: int) -> str:
    """Write a charge as the paper does. Generations count from 1."""
    index = "" if FIELDS[field].is_scalar else f"_{generation}"
    return rf"$n{index}^\mathrm{{{FIELDS[field].symbol}}}$"


def integer_edges(values: ArrayLike) -> NDArray[np.float64]:
    """Give the edges of unit cells, one for each integer from the least value to the greatest."""
    numbers = np.asarray(values, dtype=float)
    return np.arange(np.floor(numbers.min()), np.ceil(numbers.max()) + 2, dtype=float) - 0.5


def integer_ticks(axis: Axis, most: int = 6) -> None:
    """Put an axis's ticks at whole numbers."""
    axis.set_major_locator(MaxNLocator(most, integer=True, steps=[1, 2, 5, 10], min_n_ticks=1))


def draw_cells(axes: Axes, x: NDArray, y: NDArray, values: NDArray, norm: Normalize) -> None:
    """Colour the cells between the edges `x` and `y` by `values[i_x, i_y]`, where finite."""
    axes.pcolormesh(x, y, values.T, norm=norm, cmap=COLOUR_MAP, linewidth=0.2, edgecolor="face")
