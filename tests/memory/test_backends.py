"""Every back end gives the literal reference's integers, scores and ranking, to the bit."""

import ctypes
import importlib.metadata
import sys

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from wearable.memory import CORRECTED, PLAIN, PUBLISHED, Memory, cuda
from wearable.memory.arrays import ArrayEngine
from wearable.memory.tables import learn

FORMS = [
    PUBLISHED,
    PUBLISHED._replace(memories=2),  # unclamped, so that both memories meet "the max of nothing"
    CORRECTED._replace(band=3, background=20),
    CORRECTED._replace(band=4, background=0),
    PLAIN,
]


def answers(memory, queries, k):
    return memory.recall(queries), *memory.nearest(queries, k)


def assert_same(found, expected):
    for ours, theirs in zip(found, expected, strict=True):
        np.testing.assert_array_equal(ours, theirs, strict=True)


@st.composite
def problems(draw):
    """Few distinct values, so ties, repeats and constant vectors are common."""
    features = draw(st.integers(1, 7))
    patterns = draw(arrays(int, (draw(st.integers(0, 6)), features), elements=st.integers(-2, 4)))
    queries = draw(arrays(int, (2, features), elements=st.integers(-4, 7)))
    return patterns / 100, queries / 100, draw(st.integers(1, 7)), draw(st.sampled_from(FORMS))


@settings(
    max_examples=150,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
@given(problems())
def test_small_problems_match_the_reference(cupy, problem):
    patterns, queries, k, form = problem
    expected = answers(Memory(patterns, form, "reference"), queries, k)
    for backend in "numpy", "numba", "cuda":
        assert_same(answers(Memory(patterns, form, backend), queries, k), expected)


def test_the_products_form_matches_the_reference(cupy):
    rows = np.random.default_rng(0).normal(size=(30, 21))
    expected = answers(Memory(rows[:25], backend="reference"), rows[23:], 10)
    for backend in "numpy", "numba", "cuda":
        assert_same(answers(Memory(rows[:25], backend=backend), rows[23:], 10), expected)


@pytest.mark.parametrize("form", [CORRECTED, PUBLISHED, PLAIN])
def test_more_people_and_features_than_threads_with_ties_across_threads(cupy, form):
    rng = np.random.default_rng(1)
    distinct = rng.normal(size=(90, 250)) / 16
    patterns = distinct[rng.integers(90, size=700)]
    queries = distinct[:4] + rng.normal(size=(4, 250)) / 200
    memory = Memory(patterns, form, "numpy")
    expected = answers(memory, queries, 20)
    assert (np.diff(expected[2]) == 0).any()
    for backend in "numba", "cuda":
        assert_same(answers(Memory(patterns, form, backend), queries, 20), expected)
    plain_cupy = ArrayEngine(learn(memory.coded), cupy)
    codes = memory.coded.queries(queries)
    assert_same((plain_cupy.recall(codes), *plain_cupy.nearest(codes, 20)), expected)


def test_the_largest_sums_do_not_overflow(cupy):
    patterns = 1 - np.eye(1024)[:3]
    for backend in "numpy", "numba", "cuda":
        indices, scores = Memory(patterns, PLAIN, backend).nearest(patterns[1:2], 2)
        assert indices.tolist() == [[1, 0]]
        assert scores[0] == pytest.approx([1, -1 / 1023])


def test_a_batch_too_large_to_gather_at_once():
    rows = np.random.default_rng(2).normal(size=(300, 256)) / 16
    found, expected = (Memory(rows[:50], PUBLISHED, b).recall(rows) for b in ("numpy", "numba"))
    np.testing.assert_array_equal(found, expected)


def test_a_batch_is_one_launch_and_uploads_only_its_queries(stand_in):
    rows = np.random.default_rng(3).normal(size=(20, 32))
    memory = Memory(rows, backend="cuda")
    launches, uploaded = stand_in.launches, stand_in.uploaded
    memory.nearest(np.asfortranarray(rows), 2)
    assert (stand_in.launches - launches, stand_in.uploaded - uploaded) == (1, 2 * rows.size)


@pytest.mark.skipif(sys.platform != "linux", reason="NVRTC's wheel is for Linux")
def test_the_kernel_compiles_for_the_jetson_orin():
    files = importlib.metadata.files("nvidia-cuda-nvrtc-cu12")
    nvrtc = ctypes.CDLL(str(next(f for f in files if f.name == "libnvrtc.so.12").locate()))
    program, size = ctypes.c_void_p(), ctypes.c_size_t()
    source = cuda.SOURCE.read_bytes()
    assert not nvrtc.nvrtcCreateProgram(ctypes.byref(program), source, b"kernel.cu", 0, None, None)
    # CuPy adds -ftz=true to whatever it is given.
    options = [o.encode() for o in (*cuda.OPTIONS, "-ftz=true", "--gpu-architecture=sm_87")]
    array = (ctypes.c_char_p * len(options))(*options)
    failed = nvrtc.nvrtcCompileProgram(program, len(options), array)

    def fetch(part):
        getattr(nvrtc, f"nvrtcGet{part}Size")(program, ctypes.byref(size))
        buffer = ctypes.create_string_buffer(size.value)
        getattr(nvrtc, f"nvrtcGet{part}")(program, buffer)
        return buffer.raw

    assert (failed, fetch("ProgramLog").strip(b"\0")) == (0, b"")
    assert fetch("CUBIN").startswith(b"\x7fELF")
    # The same bits as on the host need correctly rounded steps, none of them fused.
    ptx = fetch("PTX")
    assert b".entry search(" in ptx and b"sqrt.rn.f64" in ptx and b"div.rn.f64" in ptx
    assert b"fma." not in ptx
