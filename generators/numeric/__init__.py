"""Expected numeric results, from exact fractions and MPFR, and the vectors about numerics.

Types go by their names in the specification, values are raw bits (one lane of a packed type), and
an operation returns a Result of bits and flags. Nothing here is shared with the model.
"""
