"""A TCP proxy on loopback that delays traffic, or holds it as a dead network does."""

import contextlib
import queue
import socket
import threading
import time


class Proxy:
    def __init__(self, port, round_trip_ms=0, hold=(b"", 0)):
        """`hold` is some bytes, and the further seconds for which data that has them is held."""
        self._marker, self._hold_s = hold
        self.flowing = threading.Event()
        self.flowing.set()
        self._target = ("127.0.0.1", port)
        self._delay_s = round_trip_ms / 2000
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._sockets = []
        # Or a drop could close a connection that is half set up, and end all accepting.
        self._lock = threading.Lock()
        self.url = f"http://127.0.0.1:{self._listener.getsockname()[1]}"

    def __enter__(self):
        self._spawn(self._accept)
        return self

    def __exit__(self, *_):
        self._sockets.append(self._listener)
        self.drop_connections()
        self.flowing.set()

    def drop_connections(self):
        with self._lock:
            while self._sockets:
                with self._sockets.pop() as end, contextlib.suppress(OSError):
                    end.shutdown(socket.SHUT_RDWR)

    def _spawn(self, work, *arguments):
        def quietly():
            with contextlib.suppress(OSError):
                work(*arguments)

        threading.Thread(target=quietly, daemon=True).start()

    def _accept(self):
        while True:
            near, _ = self._listener.accept()
            with self._lock:
                self._join(near)

    def _join(self, near):
        self._sockets.append(near)
        far = socket.create_connection(self._target)
        self._sockets.append(far)
        for source, sink in ((near, far), (far, near)):
            sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            in_flight = queue.Queue()
            self._spawn(self._read, source, in_flight)
            self._spawn(self._write, sink, in_flight)

    def _read(self, source, in_flight):
        with contextlib.suppress(OSError):
            while data := source.recv(65536):
                delay_s = self._delay_s + self._hold_s * (self._marker in data)
                in_flight.put((time.monotonic() + delay_s, data))
        in_flight.put((time.monotonic() + self._delay_s, b""))

    def _write(self, sink, in_flight):
        while True:
            due_s, data = in_flight.get()
            time.sleep(max(0, due_s - time.monotonic()))
            self.flowing.wait()
            if not data:
                sink.shutdown(socket.SHUT_WR)
                return
            sink.sendall(data)
