"""Lengths and times."""

Meters = float
Hours = float

FEET_PER_METER = 3.28084


def to_feet(height: float) -> float:
    return height * FEET_PER_METER


def from_feet(height: float) -> float:
    return height / FEET_PER_METER
