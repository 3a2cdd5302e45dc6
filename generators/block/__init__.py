"""Vectors of the block surface: the 74 command forms and what a block does at its commit."""
