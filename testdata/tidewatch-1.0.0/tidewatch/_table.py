"""Print a day of tides."""

from tidewatch.predict import height_at
from tidewatch.stations import Station


def print_day(station: Station) -> None:
    print(station.name)
    for hour in range(24):
        print(f"{hour:02}:00 {height_at(station, hour):5.2f}")
