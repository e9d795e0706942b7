"""A hardware simulation of Rosenblatt's 1960 Mark I Perceptron.

>>> import mark1
>>> letters = mark1.read_patterns("alphabet")
>>> machine = mark1.Machine(letters.classes, "1960", seed=1)
>>> mark1.train(machine, letters).stopped
'learned'
>>> mark1.score(machine, letters).accuracy
1.0
"""

import lazy_loader

# The names in __init__.pyi are imported on first use, so that `mark1 --help` waits for no compiler.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
