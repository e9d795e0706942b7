"""Published experiments, run again on the machine.

Each is a module with one `EXPERIMENT`, named here with hyphens for its underscores.
"""

NAMES = (
    "alphabet",
    "two-typefaces",
    "e-vs-x",
    "activity",
    "overlap",
    "bars",
    "convergence",
    "capacity",
    "limits",
    "dimension",
    "kussul",
)
