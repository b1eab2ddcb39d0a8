"""Tide stations and their constants."""

from dataclasses import dataclass

from tidewatch import units


@dataclass
class Wave:
    amplitude: units.Meters
    period: units.Hours
    phase: units.Hours


@dataclass
class Station:
    name: str
    mean_level: units.Meters
    waves: list[Wave]

    def highest(self) -> units.Meters:
        return self.mean_level + sum(wave.amplitude for wave in self.waves)

    def lowest(self) -> units.Meters:
        return self.mean_level - sum(wave.amplitude for wave in self.waves)


def find_station(stations: list[Station], name: str) -> Station:
    return next(station for station in stations if station.name == name)
