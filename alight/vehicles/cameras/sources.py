"""Opens the camera that `camera.source` names."""

import re
from urllib.parse import urlsplit

from alight.configs.passwords import without_passwords
from alight.errors import InputError
from alight.vehicles.cameras.devices import PiCamera, V4l2Camera
from alight.vehicles.cameras.stream import StreamCamera, rtp_camera
from alight.vehicles.vehicle import Camera, Clock

EVERY_INTERFACE = "0.0.0.0"
# Enough to tell a transport stream from bare H.264, and to find the picture in it.
BRIEF_PROBE = {"probesize": "32768", "fpsprobesize": "0"}


def open_source(source: str, size: tuple[int, int], clock: Clock) -> Camera:
    """`size` is the width and height to ask a device for. Connecting goes on in the background."""
    source = source.strip()
    if source.startswith("/dev/"):
        return V4l2Camera(source, size, clock)
    if pi := re.fullmatch(r"picamera2?(?::(\d))?", source, re.IGNORECASE):
        return PiCamera(int(pi[1] or 0), size, clock)
    try:
        parts = urlsplit(source)
        scheme, host, port = parts.scheme, parts.hostname, parts.port
    except ValueError:
        scheme, host, port = "", None, None
    url = scheme + source[len(scheme) :]
    match scheme:
        case "http" | "https" if host:
            return StreamCamera(url, clock, "mpjpeg")
        case "rtsp" | "rtsps" if host:
            return StreamCamera(url, clock, "rtsp", {"allowed_media_types": "video"})
        case "rtp" if port:
            return rtp_camera(host or EVERY_INTERFACE, port, clock)
        case "udp" if port:
            return StreamCamera(url, clock, options=BRIEF_PROBE | {"localaddr": host or EVERY_INTERFACE})
        case "tcp" if host and port:
            return StreamCamera(url, clock, options=BRIEF_PROBE)
    raise InputError(
        f"camera.source: '{without_passwords(source)}' is not a device such as /dev/video0, `picamera`, "
        "an rtsp:// or http:// address, or rtp://, udp:// or tcp:// with a host and a port"
    )
