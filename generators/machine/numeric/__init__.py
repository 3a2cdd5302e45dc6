"""The numeric profile, from exact fractions and MPFR.

Types go by their names in the specification, values are raw bits (one lane of a packed type), and
an operation returns a Result of bits and flags.
"""
