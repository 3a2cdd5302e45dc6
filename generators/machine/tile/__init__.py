"""The tile unit: what the commit of a tile block checks and does."""
