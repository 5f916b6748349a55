import os
import unittest
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from threading import Event
from unittest.mock import Mock

from cached import cached
from redis import Redis


def must_not_load() -> bytes:
    raise AssertionError("the origin was asked")


class CachedTest(unittest.TestCase):
    def setUp(self) -> None:
        self.client = Redis.from_url(os.environ["CORRAL_URL"], protocol=int(os.environ["RESP"]))
        self.addCleanup(self.client.close)
        self.key = self.id()

    def get(self, load: Callable[[], bytes | None]) -> bytes | None:
        return cached(self.client, self.key, 60000, load)

    def test_many_callers_of_a_cold_key_cause_one_load(self) -> None:
        callers = 50

        def once_a_crowd_is_parked() -> bytes:
            # Not all will be: those who are lent the holder's connection poll.
            while self.client.info("clients")["blocked_clients"] < 10:
                pass
            return b"v"

        load = Mock(side_effect=once_a_crowd_is_parked)
        with ThreadPoolExecutor(callers) as pool:
            values = list(pool.map(self.get, [load] * callers))
        self.assertEqual(values, [b"v"] * callers)
        load.assert_called_once()

    def test_an_empty_value_is_a_value(self) -> None:
        self.assertEqual(self.get(lambda: b""), b"")
        self.assertEqual(self.get(must_not_load), b"")

    def test_a_missing_row_is_remembered(self) -> None:
        self.assertIsNone(self.get(lambda: None))
        self.assertIsNone(self.get(must_not_load))

    def test_a_failure_starts_a_back_off(self) -> None:
        self.assertRaises(OSError, self.get, Mock(side_effect=OSError))
        self.assertRaisesRegex(RuntimeError, "has just failed", self.get, must_not_load)

    def test_a_load_that_an_invalidation_overtook_is_not_stored(self) -> None:
        def overtaken() -> bytes:
            self.client.delete(self.key)
            return b"old"

        self.assertEqual(self.get(overtaken), b"old")
        self.assertEqual(self.get(lambda: b"new"), b"new")

    def test_a_stale_value_is_served_while_it_is_reloaded(self) -> None:
        finish = Event()
        self.addCleanup(finish.set)

        def slow() -> bytes:
            finish.wait()
            return b"new"

        self.get(lambda: b"old")
        self.client.execute_command("LEASE.STALE", self.key, "EX", 60)
        self.assertEqual(self.get(slow), b"old")
        self.assertEqual(self.get(must_not_load), b"old")
        finish.set()
        while (value := self.get(must_not_load)) == b"old":
            pass
        self.assertEqual(value, b"new")

    def test_pass_loads_and_does_not_fill(self) -> None:
        _, _, token, _ = self.client.execute_command("LEASE.GET", self.key)
        self.client.execute_command("LEASE.RELEASE", self.key, token, "PASS", 60000)
        self.assertEqual(self.get(lambda: b"v"), b"v")
        self.assertEqual(self.client.exists(self.key), 0)


if __name__ == "__main__":
    unittest.main()
