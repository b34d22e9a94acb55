import shutil

import cv2
import numpy as np
import pytest

from wearable.lab.papers import datasets

METHODS = {
    0: ["amab-cmknn"],
    1: ["gica-mann"],
    2: ["dct-ga-svm"],
    3: ["hdg-svm", "hdgg-svm"],
    4: ["dwt-pca-svd"],
}


@pytest.mark.parametrize("paper", METHODS)
def test_each_paper_tells_four_people_apart_in_any_folder(lab_run, album, paper):
    rows = lab_run("reproduce", "--data", album, "--paper", paper).rows
    assert {(r["paper"], r["dataset"], r["published"]) for r in rows} == {(paper, "album", None)}
    for method in METHODS[paper]:
        assert next(r["measured"] for r in rows if r["method"] == method) >= 75


def test_the_memory_recalls_all_that_it_learned(lab_run, album):
    rows = lab_run("reproduce", "--data", album, "--paper", 0).rows
    assert [r["measured"] for r in rows if r["measure"] == "recalled"] == [100, 100, 100]


def test_jumbled_labels_score_near_chance_and_the_same_twice(lab_run, album, tmp_path):
    """A test photo that leaked into training would be named rightly even so."""
    for photo in album.glob("*/*.jpg"):
        (tmp_path / photo.stem).mkdir(exist_ok=True)
        shutil.copy(photo, tmp_path / photo.stem / f"{photo.parent.name}.jpg")
    rows = lab_run("reproduce", "--data", tmp_path).rows
    assert {r["paper"] for r in rows} == set(METHODS)
    assert max(r["measured"] for r in rows if r["measure"] == "right") <= 60
    assert lab_run("reproduce", "--data", tmp_path).rows == rows


def test_a_figure_is_published_only_for_the_papers_own_data(lab_run, album, tmp_path):
    shutil.copytree(album, tmp_path / "yale")
    result = lab_run("reproduce", "--data", tmp_path, "--paper", 3)
    assert (result.rows[0]["dataset"], result.rows[0]["published"]) == ("yale", 92.12)
    assert "fer2013 is missing" in result.stderr
    rows = lab_run("reproduce", "--data", tmp_path, "--paper", 4).rows
    assert [r["published"] for r in rows] == [None, None, None]
    assert "holds none of the sets" in lab_run("reproduce", "--data", tmp_path, "--paper", 1).stderr


def test_expressions_are_told_apart(lab_run, tmp_path):
    random = np.random.default_rng(0)
    for name, axis in ("upright", 0), ("level", 1):
        (tmp_path / "fer2013" / name).mkdir(parents=True)
        for number in range(4):
            stripes = np.expand_dims(random.integers(256, size=48), axis).repeat(48, axis)
            cv2.imwrite(str(tmp_path / "fer2013" / name / f"{number}.jpg"), stripes.astype("u1"))
    rows = lab_run("reproduce", "--data", tmp_path, "--paper", 3).rows
    assert [(r["dataset"], r["measured"]) for r in rows] == [("fer2013", 100)] * 4


def test_the_smallest_folder_runs_past_junk_and_faceless_photos(lab_run, photograph, tmp_path):
    photograph(tmp_path / "london", "f_white", "abc")
    photograph(tmp_path / "Zoë [2]", "m_african", "ab")
    cv2.imwrite(str(tmp_path / "Zoë [2]" / "blank.png"), np.zeros((40, 30), np.uint8))
    photograph(tmp_path / "seldom", "m_white", "a")
    (tmp_path / "london" / "notes.txt").write_text("not a photo")
    result = lab_run("reproduce", "--data", tmp_path)
    assert result.exit_code == 0
    assert {r["paper"] for r in result.rows} == set(METHODS)
    assert "notes.txt" in result.stderr
    assert "seldom: fewer than 3" in result.stderr


@pytest.mark.parametrize("command", ["reproduce", "compare", "hidden"])
def test_an_empty_folder_is_refused_in_one_line(lab_run, installed, tmp_path, command):
    (empty := tmp_path / "empty").mkdir()
    result = lab_run(command, "--data", empty)
    assert result.exit_code == 1
    (line,) = result.stderr.splitlines()
    assert str(empty) in line


def test_a_large_folder_is_sampled_evenly(tmp_path):
    (tmp_path / "anna").mkdir()
    for number in range(100):
        (tmp_path / "anna" / f"{number:02}.jpg").touch()
    names = [path.stem for path in datasets.photos_by_person(tmp_path)]
    assert (len(set(names)), names[0], names[-1]) == (datasets.MOST_PHOTOS, "00", "99")
