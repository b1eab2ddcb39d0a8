"""Predict tides from a station's harmonic constants."""

from tidewatch.predict import height_at, next_high_tide
from tidewatch.stations import Station, find_station

__all__ = ["Station", "find_station", "height_at", "next_high_tide"]
__version__ = "1.0.0"
