"""The size of the retina, and the largest inputs that the simulator takes."""

SIDE = 20
CELLS = SIDE * SIDE
FULL_LIGHT = 255

MAX_A_UNITS = 1_000_000
MAX_WIRES = 50_000_000
MAX_POTENTIOMETERS = 50_000_000
MAX_CLASSES = 10_000
MAX_PATTERNS = 2_000_000
