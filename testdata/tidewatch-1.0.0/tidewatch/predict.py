"""Sum a station's waves."""

import math

from tidewatch import units
from tidewatch.stations import Station, Wave

STEP: units.Hours = 0.25


def wave_height(wave: Wave, time: units.Hours) -> units.Meters:
    angle = 2 * math.pi * (time - wave.phase) / wave.period
    return wave.amplitude * math.cos(angle)


def height_at(station: Station, time: units.Hours, in_feet: bool = False) -> float:
    height = station.mean_level + sum(wave_height(wave, time) for wave in station.waves)
    return units.to_feet(height) if in_feet else height


def is_rising(station: Station, time: units.Hours) -> bool:
    return height_at(station, time + STEP) > height_at(station, time)


def next_high_tide(station: Station, after: units.Hours) -> units.Hours:
    time = after
    while not is_rising(station, time):
        time += STEP
    while is_rising(station, time):
        time += STEP
    return time
