"""What `parity doctor` finds out about R. It installs nothing."""

from dataclasses import dataclass, field

from parity.model.machine import Machine
from parity.reference.bridge import pool
from parity.reference.bridge.worker import RError
from parity.reference.install import add_on, choice, managed
from parity.reference.runtime import (
    ADD_ON_PACKAGES,
    OPTIONAL_PACKAGES,
    PACKAGES,
    WINDOWS,
    Runtime,
    Unavailable,
    made_for,
)


@dataclass
class Diagnosis:
    runtime: Runtime | None = None
    versions: dict[str, str] = field(default_factory=dict)
    """Of what every audit needs."""
    optional: dict[str, str] = field(default_factory=dict)
    add_on: dict[str, str] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    """What stops only some audits, or none."""


def diagnose(machine: Machine) -> Diagnosis:
    found = Diagnosis()
    try:
        found.runtime = choice.at_hand(machine) or _awaiting_work(machine)
    except Unavailable as why:
        found.problems.append(str(why))
        return found
    if found.runtime:
        _try_out(found, found.runtime)
    elif choice.requested(machine) is None and WINDOWS:
        return diagnose(Machine(r="system"))
    else:
        found.problems.append("No R runtime is ready. Run: parity setup")
        if choice.requested(machine) is None:
            own = diagnose(Machine(r="system"))
            found.problems += (f"Or, to use your own R: {problem}" for problem in own.problems)
    return found


def _awaiting_work(machine: Machine) -> Runtime | None:
    prefix = choice.named_prefix(machine) or managed.present()
    if prefix and (old := made_for(prefix)):
        raise Unavailable(
            f"The R runtime was moved from {old}, and its files still name that folder. The next "
            "audit mends that, without a network."
            + ("" if choice.named_prefix(machine) else " So does: parity setup")
        )
    return managed.runtime_at(prefix) if prefix else None


def _try_out(found: Diagnosis, runtime: Runtime) -> None:
    try:
        worker = pool.take(runtime)
        try:
            versions = worker.versions(choice.START_TIMEOUT)
            found.add_on = add_on.versions(worker, ADD_ON_PACKAGES, choice.START_TIMEOUT)
            packages = [*PACKAGES, *OPTIONAL_PACKAGES]
            if add_on.is_expected_in(runtime):
                packages += ADD_ON_PACKAGES
            failed = worker.call("bridge_load", choice.START_TIMEOUT, packages=packages)["failed"]
        finally:
            pool.give_back(worker)
    except (Unavailable, RError) as why:
        mend = "parity setup --force" if runtime.kind == "managed" else "parity setup"
        found.problems.append(f"{why}\nFor a runtime that works, run: {mend}")
        return
    for name, version in versions.items():
        (found.optional if name in OPTIONAL_PACKAGES else found.versions)[name] = version
    if runtime.outdated:
        found.notes.append("An earlier parity installed this runtime. The next audit updates it.")
    if required := [name for name in failed if name in PACKAGES]:
        found.problems.append(
            f"R cannot load {', '.join(required)}. Run: {runtime.mend_for(required)}"
        )
    if optional := [name for name in failed if name not in PACKAGES]:
        found.notes.append(
            f"R cannot load {', '.join(optional)}. Only an audit that needs one of them is "
            f"affected. Run: {runtime.mend_for(optional)}"
        )
