"""A git server on loopback: git's own HTTP backend, and scripted faults."""

import os
import subprocess
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server = self.server
        server.requests.append((self.path, self.headers.get("Authorization")))
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if "/private/" in self.path:
            return self._reply(401, [("WWW-Authenticate", 'Basic realm="git"')])
        if server.faults:
            return self._reply(server.faults.pop(0))
        path, _, query = self.path.partition("?")
        environment = {
            "GIT_PROJECT_ROOT": str(server.root),
            "GIT_HTTP_EXPORT_ALL": "1",
            "REQUEST_METHOD": self.command,
            "PATH_INFO": path,
            "QUERY_STRING": query,
            "CONTENT_TYPE": self.headers.get("Content-Type", ""),
            "HTTP_CONTENT_ENCODING": self.headers.get("Content-Encoding", ""),
            "GIT_PROTOCOL": "" if server.old_protocol else self.headers.get("Git-Protocol", ""),
        }
        reply = subprocess.run(
            ["git", "http-backend"], input=body, env=os.environ | environment, capture_output=True, check=False
        )
        head, _, content = reply.stdout.partition(b"\r\n\r\n")
        headers = dict(line.split(": ", 1) for line in head.decode().splitlines())
        return self._reply(int(headers.pop("Status", "200")[:3]), headers.items(), content)

    do_POST = do_GET

    def _reply(self, status, headers=(), content=b""):
        self.send_response(status)
        for name, value in [*headers, ("Content-Length", len(content))]:
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass


@contextmanager
def git_server(root):
    """`faults` are statuses to answer first."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.root, server.faults, server.requests, server.old_protocol = root, [], [], False
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()
