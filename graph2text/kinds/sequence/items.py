"""An example as the arrays of a model that writes piece by piece."""

from dataclasses import dataclass, field

import numpy as np


@dataclass(frozen=True)
class Item:
    """An example as piece ids."""

    nodes: np.ndarray  # of the extended Levi graph
    edges: np.ndarray  # rows of source, target, index in the codec's edge types
    linear: np.ndarray  # the baseline's input
    target: np.ndarray  # ends with END
    fillers: list[str] = field(default_factory=list)  # what each slot stands for
