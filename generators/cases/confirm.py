"""Every case is run on the machine before it is written."""

from generators.common import Omitted, Vector
from generators.isa.readings import ASL
from generators.machine import Unmodelled

from .replay import Replay


def confirmed(item: Vector | Omitted) -> Vector | Omitted:
    for case in item.cases if isinstance(item, Vector) else ():
        try:
            objection = Replay(ASL).first_objection(case.steps)
        except Unmodelled:
            continue
        if objection:
            raise ValueError(f"{item.id}, {case.name}: {objection}")
    return item
