"""Each kind of source, fed real encoded video on loopback. The devices are stand-ins for their libraries."""

import re
import socket
import sys
import threading
import time
from contextlib import closing, contextmanager, suppress
from importlib.machinery import ModuleSpec
from itertools import count
from types import SimpleNamespace

import av
import cv2
import numpy as np
import pytest

from alight.errors import InputError
from alight.sim.emulators.ports import LOOPBACK, free_udp_port
from alight.sim.emulators.video import H264Encoder, MjpegServer, RtpSender, TcpBroadcast
from alight.vehicles.cameras.sources import open_source

SIZE = WIDTH, HEIGHT = 328, 240
BITS, BAR = 10, 32
TEXTURE = np.random.default_rng(0).integers(60, 190, (HEIGHT, WIDTH), np.uint8)


def numbered(number):
    image = np.roll(TEXTURE, number, axis=1)
    for bit in range(BITS):
        image[:BAR, bit * BAR : (bit + 1) * BAR] = 230 if number >> bit & 1 else 20
    return image


def number_in(frame):
    assert frame.image.shape == (HEIGHT, WIDTH)
    return sum(int(frame.image[BAR // 2, bit * BAR + BAR // 2] > 128) << bit for bit in range(BITS))


@contextmanager
def mjpeg():
    with closing(MjpegServer()) as server:
        yield server.url, lambda number: server.show(numbered(number))


@contextmanager
def rtp():
    port = free_udp_port()
    with closing(RtpSender(*SIZE, port)) as sender:
        yield f"RTP://{LOOPBACK}:{port}", lambda number: sender.send(numbered(number), number / 30)


@contextmanager
def tcp():
    encoder = H264Encoder(*SIZE)
    with closing(TcpBroadcast()) as server:
        yield (
            f"tcp://{LOOPBACK}:{server.port}",
            lambda number: server.send(encoder.encode(numbered(number))[0]),
        )


@contextmanager
def sent_by_ffmpeg(scheme, container, **options):
    url = f"{scheme}://{LOOPBACK}:{free_udp_port()}"
    options |= {"flush_packets": "1", "localaddr": LOOPBACK, "max_delay": "0"}
    with av.open(f"{url}?localaddr={LOOPBACK}", "w", container, options) as output:
        stream = output.add_stream("libx264", 30, {"preset": "ultrafast", "tune": "zerolatency", "g": "10"})
        stream.width, stream.height = SIZE
        yield (
            url,
            lambda number: output.mux(stream.encode(av.VideoFrame.from_ndarray(numbered(number), "gray"))),
        )


@contextmanager
def rtsp():
    senders = []

    def converse(server):
        client = server.accept()[0]
        with client, suppress(OSError):
            while request := client.recv(4096).decode():
                headers, body = f"CSeq: {re.search(r'CSeq: ([0-9]+)', request)[1]}\r\nSession: 1\r\n", ""
                if request.startswith("DESCRIBE"):
                    body = f"v=0\r\nc=IN IP4 {LOOPBACK}\r\nm=video 0 RTP/AVP 96\r\na=rtpmap:96 H264/90000\r\n"
                elif request.startswith("SETUP"):
                    ports = re.search(r"client_port=([0-9]+)-[0-9]+", request)
                    headers += f"Transport: RTP/AVP/UDP;unicast;{ports[0]}\r\n"
                elif request.startswith("PLAY"):
                    senders.append(RtpSender(*SIZE, int(ports[1])))
                client.sendall(
                    f"RTSP/1.0 200 OK\r\n{headers}Content-Length: {len(body)}\r\n\r\n{body}".encode()
                )

    with socket.create_server((LOOPBACK, 0)) as server:
        threading.Thread(target=converse, args=(server,), daemon=True).start()
        url = f"rtsp://{LOOPBACK}:{server.getsockname()[1]}/camera"
        yield url, lambda number: [sender.send(numbered(number), number / 30) for sender in senders]
    for sender in senders:
        sender.close()


def stream_until_seen(camera, show, numbers):
    for _ in range(400):
        show(next(numbers))
        if camera.newest(0.03):
            return
    pytest.fail(f"no picture came: {camera.fault}")


@pytest.mark.parametrize(
    ("sender", "frames_behind"),
    [
        pytest.param(mjpeg, 0, id="http mjpeg"),
        pytest.param(rtp, 1, id="rtp"),
        pytest.param(rtsp, 1, id="rtsp"),
        pytest.param(tcp, 1, id="tcp h264"),
        pytest.param(lambda: sent_by_ffmpeg("rtp", "rtp"), 1, id="rtp from ffmpeg"),
        pytest.param(lambda: sent_by_ffmpeg("udp", "h264"), 1, id="udp h264"),
        pytest.param(lambda: sent_by_ffmpeg("udp", "mpegts"), 2, id="udp mpegts"),
    ],
)
def test_a_stream_is_decoded_without_a_queue_building_up(sender, frames_behind):
    numbers = count()
    with sender() as (url, show), closing(open_source(url, SIZE, time.monotonic)) as camera:
        stream_until_seen(camera, show, numbers)
        for _ in range(12):
            show(last := next(numbers))
            time.sleep(0.01)
        while number_in(frame := camera.newest(5)) < last - frames_behind:
            pass
        assert frame.arrival_time <= time.monotonic()


def test_a_stream_that_drops_is_picked_up_again():
    numbers = count()
    with closing(MjpegServer()) as server, closing(open_source(server.url, SIZE, time.monotonic)) as camera:
        for _ in range(2):
            stream_until_seen(camera, lambda number: server.show(numbered(number)), numbers)
            server.drop_clients()
            while camera.newest(0.1):
                pass


def test_a_silent_stream_says_so(monkeypatch):
    for name in ("OPEN_TIMEOUT", "READ_TIMEOUT"):
        monkeypatch.setattr(f"alight.vehicles.cameras.stream.{name}", 0.1)
    with closing(open_source(f"udp://{LOOPBACK}:{free_udp_port()}", SIZE, time.monotonic)) as camera:
        for _ in range(100):
            if camera.newest(0.05) is None and camera.fault:
                break
        assert camera.fault == "nothing arrives"


def test_a_v4l2_device_is_asked_for_the_calibrations_size(monkeypatch):
    asked, numbers = {}, count()

    def capture(device, backend):
        asked["device"] = (device, backend)
        return SimpleNamespace(
            isOpened=lambda: True,
            set=asked.__setitem__,
            read=lambda: (time.sleep(0.01), cv2.cvtColor(numbered(next(numbers)), cv2.COLOR_GRAY2BGR)),
            release=lambda: asked.update(released=True),
        )

    monkeypatch.setattr(cv2, "VideoCapture", capture)
    with closing(open_source("/dev/video7", SIZE, time.monotonic)) as camera:
        frame = camera.newest(5)
    assert number_in(frame) == frame.index
    assert asked["device"] == ("/dev/video7", cv2.CAP_V4L2)
    assert (asked[cv2.CAP_PROP_FRAME_WIDTH], asked[cv2.CAP_PROP_FRAME_HEIGHT]) == SIZE
    assert asked["released"]


def test_a_missing_device_says_so():
    with closing(open_source("/dev/no-such-camera", SIZE, time.monotonic)) as camera:
        assert camera.newest(0.3) is None
        assert "missing" in camera.fault


def test_a_pi_cameras_picture_is_the_luma_plane_without_its_padding(monkeypatch):
    class Picamera2:
        def __init__(self, number):
            self.number = number

        def create_video_configuration(self, main, **_):
            return main

        def configure(self, main):
            assert main == {"size": SIZE, "format": "YUV420"}

        def capture_array(self, wait):
            return np.pad(numbered(self.number), ((0, HEIGHT // 2), (0, 56)))

        def wait(self, job, timeout):
            time.sleep(0.01)
            return job

        def start(self):
            pass

        close = start

    module = SimpleNamespace(Picamera2=Picamera2, __spec__=ModuleSpec("picamera2", None))
    monkeypatch.setitem(sys.modules, "picamera2", module)
    with closing(open_source("PiCamera:1", SIZE, time.monotonic)) as camera:
        assert number_in(camera.newest(5)) == 1


def test_a_pi_camera_without_its_library_names_the_package(monkeypatch):
    monkeypatch.setitem(sys.modules, "picamera2", None)
    with pytest.raises(InputError, match="python3-picamera2"):
        open_source("picamera", SIZE, time.monotonic)


@pytest.mark.parametrize(
    "source", ["clip.mp4", "file:///clip.mp4", "rtp://a:99999", "http://", "ftp://me:secret@a/b"]
)
def test_what_is_not_live_video_is_refused_without_showing_a_password(source):
    with pytest.raises(InputError, match=r"camera\.source") as refusal:
        open_source(source, SIZE, time.monotonic)
    assert "secret" not in str(refusal.value)
