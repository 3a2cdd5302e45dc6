"""The vectors about numerics."""
