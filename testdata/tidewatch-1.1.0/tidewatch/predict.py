"""Sum a station's waves."""

import math

from tidewatch import measures
from tidewatch.stations import Station, Wave

STEP: measures.Hours = 0.1


def wave_height(wave: Wave, time: measures.Hours) -> measures.Meters:
    angle = 2 * math.pi * (time - wave.phase) / wave.period
    return wave.amplitude * math.cos(angle)


def height_at(station: Station, time: measures.Hours) -> float:
    return station.mean_level + sum(wave_height(wave, time) for wave in station.waves)


def is_rising(station: Station, time: measures.Hours) -> bool:
    return height_at(station, time + STEP) > height_at(station, time)


def next_high_tide(station: Station, after: measures.Hours) -> measures.Hours:
    time = after
    while not is_rising(station, time):
        time += STEP
    while is_rising(station, time):
        time += STEP
    return time


def tidal_range(station: Station) -> measures.Meters:
    return station.highest() - station.lowest()
