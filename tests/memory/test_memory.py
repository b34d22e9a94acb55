import numpy as np
import pytest

from wearable.errors import WearableError
from wearable.memory import CORRECTED, PLAIN, PUBLISHED, Memory
from wearable.memory.reference import johnson_mobius

every_form = pytest.mark.parametrize("form", [CORRECTED, PUBLISHED, PLAIN])


def unit_vectors(count, features, seed=0):
    rows = np.random.default_rng(seed).normal(size=(count, features))
    return rows / np.linalg.norm(rows, axis=1, keepdims=True)


def test_a_feature_is_a_run_of_ones_with_zeros_to_its_left():
    assert johnson_mobius(np.array([[0, 2]]), 3).tolist() == [[0, 0, 0, 1, 0, 1, 1, 1]]


def test_one_low_feature_drags_the_others_down_in_the_published_form():
    memory = Memory(np.array([[1, 2, 3], [5, 6, 7]]) / 100, PUBLISHED)
    assert memory.recall(np.array([[5, 6, 4], [9, 9, 9], [9, 9, 0]]) / 100).tolist() == [
        [1, 2, 3],
        [5, 6, 7],
        [0, 0, 0],
    ]


@every_form
@pytest.mark.parametrize("features", [13, 128, 250])
def test_everything_learned_is_recalled_exactly(form, features):
    patterns = unit_vectors(300, features)
    memory = Memory(patterns, form)
    assert (memory.recall(patterns) == max(form.memories, 1) * memory.coded.patterns).all()
    indices, scores = memory.nearest(patterns, 1)
    assert (indices[:, 0] == np.arange(300)).all() and (scores == 1).all()


@pytest.mark.parametrize(("form", "error"), [(CORRECTED, 0.008), (PLAIN, 0.0005)])
@pytest.mark.parametrize("features", [128, 250])
@pytest.mark.parametrize("people", [1, 25, 500])
def test_strangers_score_as_by_plain_pearson_however_many_are_enrolled(
    form, error, features, people
):
    patterns, strangers = unit_vectors(people, features), unit_vectors(400, features, seed=1)
    indices, scores = Memory(patterns, form).nearest(strangers, people)
    exact = np.take_along_axis(np.corrcoef(strangers, patterns)[:400, 400:], indices, axis=1)
    assert abs((scores - exact).mean()) < 0.001
    assert (scores - exact).std() < error


@every_form
def test_an_empty_gallery_and_no_queries(form):
    rows = unit_vectors(3, 20)
    assert [a.shape for a in Memory(rows[:0], form).nearest(rows, 10)] == [(3, 0)] * 2
    assert [a.shape for a in Memory(rows, form).nearest(rows[:0], 10)] == [(0, 3)] * 2


@every_form
def test_equals_rank_by_index_and_a_constant_pattern_scores_zero(form):
    a = unit_vectors(1, 20)[0]
    indices, scores = Memory([np.full(20, 0.1), a, -a, a], form).nearest([a], 9)
    assert indices.tolist() == [[1, 3, 0, 2]]
    assert scores[0, :3].tolist() == [1, 1, 0]


def test_bad_input_is_refused():
    memory = Memory(unit_vectors(2, 8))
    for queries in np.full((1, 8), np.nan), np.zeros((1, 9)), np.zeros(8):
        with pytest.raises(ValueError, match="queries"):
            memory.nearest(queries, 1)
    with pytest.raises(WearableError, match="1 to 1024"):
        Memory(np.zeros((1, 1025)))
    with pytest.raises(WearableError, match="scale them down"):
        Memory([[0, 150.0]], PUBLISHED)
    with pytest.raises(WearableError, match="not one of auto"):
        Memory([[0, 1]], backend="opencl")
