"""Which steps a result needs, and which must run again when an input changes."""

from collections.abc import Collection, Iterable, Sequence

from u1pymc.lanes.program import Slot, Step


def reads(steps: Iterable[Step]) -> set[Slot]:
    """Give the slots that steps read before any of them writes there."""
    needed: set[Slot] = set()
    for step in sorted(steps, key=lambda step: -step.number):
        needed -= set(step.outputs)
        needed |= {source for source in step.inputs if isinstance(source, Slot)}
    return needed


def writes(steps: Iterable[Step]) -> set[Slot]:
    """Give the slots that steps write."""
    return {slot for step in steps for slot in step.outputs}


def upstream(steps: Iterable[Step], wanted: Collection[Slot]) -> list[Step]:
    """Give the steps that the wanted slots depend on, in order."""
    needed: set[object] = set(wanted)
    kept = []
    for step in sorted(steps, key=lambda step: -step.number):
        if needed.intersection(step.outputs):
            needed.update(step.inputs)
            kept.append(step)
    return kept[::-1]


def downstream(steps: Sequence[Step], changed: Collection[Slot]) -> list[Step]:
    """Give those of the ordered steps that depend on the changed slots."""
    stale = set(changed)
    kept = []
    for step in steps:
        if stale.intersection(step.inputs):
            stale.update(step.outputs)
            kept.append(step)
    return kept
