"""Vectors of the arch surface: reserved encodings, traps and architectural state."""
