"""The one statement of the semantics, written from the specification and not from the model."""

from .machine import Machine
from .state import Trap, Unmodelled, Unspecified

__all__ = ["Machine", "Trap", "Unmodelled", "Unspecified"]
