"""Tide stations and their constants."""

from dataclasses import dataclass

from tidewatch import measures


@dataclass
class Wave:
    amplitude: measures.Meters
    period: measures.Hours
    phase: measures.Hours


@dataclass
class Station:
    name: str
    mean_level: measures.Meters
    waves: list[Wave]

    def highest(self) -> measures.Meters:
        return self.mean_level + sum(wave.amplitude for wave in self.waves)

    def lowest(self) -> measures.Meters:
        return self.mean_level - sum(wave.amplitude for wave in self.waves)


def find_station(stations: list[Station], name: str) -> Station:
    return next(station for station in stations if station.name == name)
