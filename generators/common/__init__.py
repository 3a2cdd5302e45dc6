"""What every generator shares. An area yields Vector and Omitted from generate() in suite.py."""

from .vector import (Case, Omitted, Outcome, Step, Value, Vector, execute, expect, probe, ram,
                     raw_word, set_state)

__all__ = ["Case", "Omitted", "Outcome", "Step", "Value", "Vector", "execute", "expect", "probe",
           "ram", "raw_word", "set_state"]
