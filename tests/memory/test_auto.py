import subprocess
import sys
from types import SimpleNamespace

import numpy as np
import pytest

from wearable.errors import WearableError
from wearable.memory import Memory, auto

ROWS = np.random.default_rng(0).normal(size=(40, 20))


def finds_itself(memory, count=1):
    return memory.nearest(ROWS[:count], 1)[0].ravel().tolist() == list(range(count))


def no_driver(*arguments):
    raise RuntimeError("\n=====\ncudaErrorInsufficientDriver: too old\nand pages more")


@pytest.fixture
def costs(monkeypatch):
    """Set each back end's seconds as a function of the number of queries, on a made-up clock."""
    clock = SimpleNamespace(now=0.0, perf_counter=lambda: clock.now)
    monkeypatch.setattr(auto, "time", clock)

    def charge(engine, cost):
        real = engine.nearest

        def nearest(self, codes, k):
            clock.now += cost(len(codes))
            return real(self, codes, k)

        monkeypatch.setattr(engine, "nearest", nearest)

    return charge


def test_a_short_run_never_imports_numba():
    script = (
        "import sys, numpy; from wearable.memory import Memory; rows = numpy.eye(500);"
        "Memory(rows).nearest(rows, 10); assert 'numba' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


def test_numba_takes_over_once_paid_for_across_rebuilds(no_cupy, loader, costs, monkeypatch):
    monkeypatch.setattr(auto, "BREAK_EVEN", 50)
    costs(auto.ArrayEngine, lambda queries: 1)
    assert finds_itself(Memory(ROWS), 30)
    memory = Memory(ROWS)
    assert memory.backend == "numpy" and "too few queries" in memory.why
    assert finds_itself(memory, 30)
    loader.thread.join()
    assert finds_itself(memory)
    assert memory.backend == "numba" and "measured fastest" in memory.why


def test_numpy_carries_on_if_numba_cannot_load(no_cupy, loader, monkeypatch):
    monkeypatch.setitem(sys.modules, "wearable.memory.compiled", None)
    loader.count(auto.BREAK_EVEN)
    loader.thread.join()
    memory = Memory(ROWS)
    assert finds_itself(memory)
    assert memory.backend == "numpy" and "numba failed" in memory.why


def test_the_gpu_is_used_where_it_measures_faster(stand_in, costs):
    costs(auto.ArrayEngine, lambda queries: queries * 1e-5)
    costs(auto.CudaEngine, lambda queries: 1e-4)
    memory = Memory(ROWS)
    assert (memory.backend, memory.why) == ("numpy", "measured fastest (numpy 10 µs, cuda 100 µs)")
    assert finds_itself(memory, 40) and memory.backend == "cuda"
    assert finds_itself(memory, 1) and memory.backend == "numpy"


def test_a_gpu_that_fails_later_loses_no_answer(stand_in, costs, monkeypatch):
    costs(auto.ArrayEngine, lambda queries: 1)
    memory = Memory(ROWS)
    assert memory.backend == "cuda"
    monkeypatch.setattr(stand_in.RawKernel, "__call__", no_driver)
    assert finds_itself(memory)
    assert memory.backend == "numpy" and "the GPU failed: cudaError" in memory.why


def test_a_gpu_that_cannot_start(stand_in, monkeypatch):
    monkeypatch.setattr(stand_in.RawKernel, "compile", no_driver)
    memory = Memory(ROWS)
    assert finds_itself(memory) and memory.why.endswith("cudaErrorInsufficientDriver: too old")
    with pytest.raises(WearableError, match=r"cuda cannot start: cudaError\w+: too old\. It needs"):
        Memory(ROWS, backend="cuda")


def test_cuda_without_cupy_says_what_to_install(no_cupy):
    with pytest.raises(WearableError, match="cuda12 or cuda13 extra"):
        Memory(ROWS, backend="cuda")


def test_auto_with_a_gpu_reports_its_measurement(cupy):
    memory = Memory(ROWS)
    assert finds_itself(memory, 2) and "cuda" in memory.why and "failed" not in memory.why
