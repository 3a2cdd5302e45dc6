"""The vectors of the tile surface."""
