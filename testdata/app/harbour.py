"""A user of the example wheels, which their upgrade breaks."""

from tidewatch import Station, height_at
from tidewatch.units import to_feet


def depth_in_feet(station: Station, hour: float) -> float:
    return height_at(station, hour, in_feet=True)


def highest_in_feet(station: Station) -> float:
    return to_feet(station.highest())
