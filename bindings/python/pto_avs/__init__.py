"""The PTO reference model, and lock-step checking of a core against it. See docs/lockstep.md."""

from .library import Error
from .lockstep import BadInput, Lockstep, Mismatch, NoVerdict, Outcome
from .machine import Access, Ending, Machine, Program, Step, Trap, read_elf

__all__ = ["Access", "BadInput", "Ending", "Error", "Lockstep", "Machine", "Mismatch", "NoVerdict",
           "Outcome", "Program", "Step", "Trap", "read_elf"]
