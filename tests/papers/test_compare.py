import cv2

PAPERS = ["amab-cmknn"] * 2 + ["gica-mann", "dct-ga-svm", "hdg-svm", "hdgg-svm", "dwt-pca-svd"]


def test_every_method_takes_the_open_set_test(lab_run, installed, photograph, tmp_path):
    for person in "f_african", "f_easian", "m_white":
        photograph(tmp_path / "lfw/enroll" / person, person, "abc")
        photograph(tmp_path / "lfw/probe" / person, person, "d")
    photograph(tmp_path / "lfw/strangers/someone", "m_wasian", "a")
    rows = lab_run("compare", "--data", tmp_path, "--plot", tmp_path / "plot.png").rows
    assert [row["method"] for row in rows] == [*PAPERS, "builtin", "learned"]
    assert [row["best_match"] for row in rows[2:]] == [100] * 7
    assert rows[-1]["named"] == 100
    assert cv2.imread(str(tmp_path / "plot.png")).std() > 0
