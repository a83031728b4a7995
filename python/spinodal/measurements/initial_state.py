"""The built-in cascade beside UrQMD, with more events than a check can afford."""

from spinodal import initial
from spinodal.measurements.findings import Findings
from spinodal.validation.ensemble import Ensemble
from spinodal.validation.initial_states import gaps, measure

#: The cascade was adjusted at the first five, and not at the others.
ENERGIES = [1.0, 2.0, 3.5, 6.0, 10.0, 1.5, 3.0, 4.5]


def against_urqmd(ensemble: Ensemble) -> Findings:
    """The cascade's excess over UrQMD in percent, and the clumping that each leads to."""
    initial.require_urqmd()
    ours, theirs = (
        [measure(source, elab, ensemble, ensemble.events) for elab in ENERGIES]
        for source in (initial.cascade, initial.urqmd)
    )
    excesses = [gaps(*pair) for pair in zip(ours, theirs, strict=True)]
    header = ["E_lab (A GeV)", *(f"{elab:g}" for elab in ENERGIES)]
    findings = Findings()
    findings.add_table(
        header,
        [
            ["spectators (difference)", *(excess["spectators"] for excess in excesses)],
            *(
                [name, *(excess[name].percent() for excess in excesses)]
                for name in list(ours[0])[1:]
            ),
        ],
    )
    sources = {"cascade": ours, "UrQMD": theirs}
    findings.add_table(
        header,
        (
            [f"clumping, {name}", *(at["clumping"] for at in found)]
            for name, found in sources.items()
        ),
    )
    return findings
