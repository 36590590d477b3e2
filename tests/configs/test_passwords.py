import pytest

from alight.configs.loading import load_mission
from alight.configs.passwords import without_passwords
from alight.messages import Capabilities
from alight.records.log.writer import LogWriter
from alight.runtime.flight_records import start_of


@pytest.mark.parametrize(
    ("address", "shown"),
    [
        ("rtsp://admin:p@ss/word@camera:554/live", "rtsp://admin:***@camera:554/live"),
        (
            "http://camera/video.cgi?user=admin&PWD=secret&rate=0",
            "http://camera/video.cgi?user=admin&PWD=***&rate=0",
        ),
        ("rtsp://camera:554/live", "rtsp://camera:554/live"),
        ("udp://@:5600", "udp://@:5600"),
    ],
)
def test_only_the_password_goes(address, shown):
    assert without_passwords(address) == shown


def test_a_log_holds_no_password(tmp_path):
    mission = load_mission("still", {"camera.source": "rtsp://admin:secret@camera/live"})
    LogWriter(tmp_path / "flight.mcap", start_of(mission, Capabilities(), 0, "real")).close()
    assert b"rtsp://admin:***@camera/live" in (tmp_path / "flight.mcap").read_bytes()
    assert b"secret" not in (tmp_path / "flight.mcap").read_bytes()
