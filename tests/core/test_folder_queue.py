from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress

import pytest
from kombu import Connection

from core.folder_queue import Transport

pytestmark = pytest.mark.embedded_only


@contextmanager
def queue_in(folder):
    options = {"data_folder_in": str(folder), "data_folder_out": str(folder)}
    with Connection(transport=Transport, transport_options=options) as connection:
        yield connection.SimpleQueue("numbers", no_ack=True)


def test_racing_publishers_and_workers_pass_each_message_exactly_once(tmp_path):
    received = []

    def publish(numbers):
        with queue_in(tmp_path) as queue:
            for number in numbers:
                queue.put(number)

    def consume():
        with queue_in(tmp_path) as queue:
            while not all(each.done() for each in publishers) or any(tmp_path.iterdir()):
                with suppress(queue.Empty):
                    received.append(queue.get_nowait().payload)

    with ThreadPoolExecutor(4) as pool:
        publishers = [pool.submit(publish, range(first, 400, 2)) for first in (0, 1)]
        for task in [*publishers, pool.submit(consume), pool.submit(consume)]:
            task.result()
    assert sorted(received) == list(range(400))


def test_a_message_emptied_by_a_power_cut_is_dropped(tmp_path):
    (tmp_path / "0.numbers.msg").touch()
    with queue_in(tmp_path) as queue:
        queue.put(7)
        assert queue.get_nowait().payload == 7
    assert not any(tmp_path.iterdir())
