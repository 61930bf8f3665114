"""How values are written, in the report and on the command line."""

import math

from simulation.analysis.statistics import Estimate
from simulation.replication.findings import Claim


def number(value: float, decimals: int = 0) -> str:
    return "none" if math.isnan(value) else f"{value:z,.{decimals}f}"


def interval(estimate: Estimate, decimals: int) -> str:
    if math.isnan(estimate.low):
        return ""
    return f"[{number(estimate.low, decimals)}, {number(estimate.high, decimals)}]"


def ours(claim: Claim) -> str:
    parts = (
        (f"{label}:" if label else "", number(e.value, claim.decimals), interval(e, claim.decimals))
        for label, e in claim.ours.items()
    )
    return "; ".join(" ".join(filter(None, part)) for part in parts)


def as_data(claim: Claim) -> dict[str, object]:
    """For JSON, which has no NaN."""
    return {
        "measure": claim.measure,
        "ours": [
            {"label": label} | {k: None if math.isnan(v) else v for k, v in e._asdict().items()}
            for label, e in claim.ours.items()
        ],
        "criterion": claim.criterion.text if claim.criterion else None,
        "verdict": claim.verdict,
    }
