"""Everything in front of the retina: framing, the operator's aids and distorted copies."""
