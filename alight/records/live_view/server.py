"""A web server that only this computer's browser can read, and that accepts nothing."""

import threading
from collections.abc import Callable, Mapping
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

Routes = Mapping[str, tuple[str, Callable[[], bytes | None]]]
"""Each path's content type, and what makes its content."""

LOOPBACK = "127.0.0.1"
USUAL_PORT = 8642
OUR_NAMES = (LOOPBACK, "localhost")
SHUTDOWN_POLL = 0.1
HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'self'; style-src 'unsafe-inline'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class PageServer(ThreadingHTTPServer):
    def __init__(self, routes: Routes) -> None:
        self.routes = routes
        try:
            super().__init__((LOOPBACK, USUAL_PORT), _Handler)
        except OSError:
            super().__init__((LOOPBACK, 0), _Handler)
        self.url = f"http://{LOOPBACK}:{self.server_port}/"
        threading.Thread(target=self.serve_forever, args=(SHUTDOWN_POLL,), name="view", daemon=True).start()

    def handle_error(self, *_: Any) -> None:
        """A browser that goes away in mid-answer is no news for someone who is watching an aircraft."""

    def close(self) -> None:
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    server: PageServer
    timeout = 5

    def do_GET(self) -> None:
        # Another site can point its own name at 127.0.0.1, but it cannot hide that name.
        if self.headers.get("Host", "").partition(":")[0].lower() not in OUR_NAMES:
            return self.send_error(HTTPStatus.FORBIDDEN)
        content_type, make = self.server.routes.get(self.path.partition("?")[0], ("", lambda: None))
        if (content := make()) is None:
            return self.send_error(HTTPStatus.NOT_FOUND)
        self.send_response(HTTPStatus.OK)
        for name, value in {**HEADERS, "Content-Type": content_type, "Content-Length": len(content)}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(content)
        return None

    def log_message(self, *_: Any) -> None:
        pass
