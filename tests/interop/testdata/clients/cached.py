import time
from collections.abc import Callable
from threading import Thread
from uuid import uuid4

from redis import Redis


def cached(client: Redis, key: str, ttl_ms: int, load: Callable[[], bytes | None]) -> bytes | None:
    """load returns None if there is no such row. Leave decode_responses off."""
    send = client.execute_command

    def fill(token: bytes) -> bytes | None:
        try:
            value = load()
        except BaseException:
            send("LEASE.RELEASE", key, token, "RETRY", 1000)
            raise
        if value is None:
            send("LEASE.NIL", key, token, "PX", 30000)
        else:
            send("LEASE.SET", key, token, value, "PX", ttl_ms, "GRACE", 30000)
        return value

    while True:
        # Keep WAIT under the client's socket_timeout.
        status, value, token, ms = send("LEASE.GET", key, "WAIT", 1000, "ID", uuid4().hex)
        if value is not None:
            if token:
                Thread(target=fill, args=[token]).start()
            return value
        if token:
            return fill(token)
        if status == b"absent":
            return None
        if status == b"pass":
            return load()
        if status == b"fail":
            raise RuntimeError(f"loading {key} has just failed")
        time.sleep(ms / 1000)
