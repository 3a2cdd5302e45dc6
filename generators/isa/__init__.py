"""PTO 0.58.3 as data: its encodings, their spelling, its system registers and its errata."""
