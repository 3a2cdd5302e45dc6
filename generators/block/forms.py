"""Commands as raw words."""

from dataclasses import replace

from generators.common import Case, Step
from generators.isa.forms import form_of
from generators.isa.tile_names import DATA_TYPES, NO_TYPE

RESERVED_TYPES = [code for code in range(NO_TYPE) if code not in DATA_TYPES.values()]


def is_assigned(word: int, length: int) -> bool:
    return form_of(word, length) is not None


def with_words(case: Case, words: dict[str, str]) -> Case:
    """The case with some of its assembly replaced by raw words."""
    def encoded(step: Step) -> Step:
        text = step.get("exec")
        return {**step, "exec": words.get(text, text)} if isinstance(text, str) else step

    steps = [encoded(step) for step in case.steps]
    if steps == list(case.steps):
        raise ValueError(f"{case.name} has none of {', '.join(words)}")
    return replace(case, steps=steps)
