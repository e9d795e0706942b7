"""The banks of like parts, in the order that a signal meets them."""
