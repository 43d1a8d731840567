"""A cycle-accurate simulator of the UpWB and SiWB cryptographic accelerators.

Each function does what the command of its name does, and returns what that prints as JSON.
"""

from ._cipher import Cipher
from ._native import VERSION as __version__
from ._native import Core, Head, InputError, Packet, RunError, presets
from ._pictures import Picture, page, plot
from ._results import Points, Report, ResultWarning
from ._studies import capacity, compare, explain, optimize, run, sweep

__all__ = [
    "Cipher",
    "Core",
    "Head",
    "InputError",
    "Packet",
    "Picture",
    "Points",
    "Report",
    "ResultWarning",
    "RunError",
    "__version__",
    "capacity",
    "compare",
    "explain",
    "optimize",
    "page",
    "plot",
    "presets",
    "run",
    "sweep",
]
