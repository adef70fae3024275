import os
import subprocess
import sys
from itertools import count, islice

import pytest

from search import parallel


def test_results_come_in_order_and_tasks_are_not_read_far_ahead():
    tasks = count()
    assert list(islice(parallel.mapped(str, tasks), 20)) == list(map(str, range(20)))
    assert next(tasks) == 20 + parallel.AHEAD


def test_the_work_has_a_lower_priority_and_its_fault_is_the_caller_s():
    results = parallel.mapped(os.nice, [0, "text"])
    assert next(results) == min(19, os.nice(0) + parallel.NICENESS)
    with pytest.raises(TypeError):
        next(results)


def test_no_process_outlives_a_caller_that_is_killed():
    code = "import os, search.parallel as p; at = p.mapped(str, range(99)); next(at); os.kill(os.getpid(), 9)"
    # The output is read to its end, which comes when the last process that inherited it has gone.
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, timeout=120).returncode == -9
