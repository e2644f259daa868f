"""Calls that libraries have dropped. Each script asserts what follows from its inputs."""

import pytest

SCRIPTS = {
    "matplotlib": """
        import matplotlib as mpl, matplotlib.pyplot as plt, matplotlib.mlab as mlab
        from mpl_toolkits.mplot3d import Axes3D
        mpl.rcParams.update({"pgf.preamble": ["a", "b"], "text.latex.unicode": True})
        plt.style.use("seaborn-white")
        assert plt.subplot(2.0, 1, 1).get_position().y0 > 0.5
        assert list(plt.hist([0, 0, 0, 4], 2, normed=True)[0]) == [0.375, 0.125]
        figure = plt.figure(figsize=(2, 1), dpi=10)
        assert figure.gca(projection="3d").name == "3d" and Axes3D(figure) in figure.axes
        figure.canvas.draw()
        assert len(figure.canvas.tostring_rgb()) == 20 * 10 * 3
        assert plt.cm.get_cmap("gray", 2)(1) == (1, 1, 1, 1) and abs(mlab.normpdf(0, 0, 1) - 0.39894) < 1e-5
        """,
    "pandas": """
        import io, pandas as pd
        table = pd.read_csv(io.StringIO("a b\\n1 2\\n3 4"), delim_whitespace=True)
        table = table.append({"a": 5, "b": 6}, ignore_index=True)
        assert table.ix[1:2, 1].tolist() == [4, 6] and table.ix[0, "a"] == 1
        assert list(table.drop("a", 1)) == ["b"] and table.set_value(0, "a", 9).get_value(0, "a") == 9
        """,
    "sklearn": """
        from sklearn.cross_validation import KFold
        from sklearn.utils.linear_assignment_ import linear_assignment
        assert [list(test) for _, test in KFold(4, 2)] == [[0, 1], [2, 3]]
        assert linear_assignment([[5, 1], [1, 5]]).tolist() == [[0, 1], [1, 0]]
        """,
    "skimage": """
        import numpy as np, skimage.transform
        assert skimage.transform.resize(np.array([[True, False]] * 2), (1, 1)).tolist() == [[0.5]]
        """,
    "h5py": """
        import h5py, xml.etree.ElementTree as tree
        h5py.File("new.h5")["a"] = 1
        assert [child.tag for child in tree.fromstring("<a><b/></a>").getchildren()] == ["b"]
        """,
}


@pytest.mark.tf2_only
@pytest.mark.parametrize(
    "library", [it if it in ("matplotlib", "h5py") else pytest.param(it, marks=pytest.mark.pypi) for it in SCRIPTS]
)
def test_they_work(cli, write, library):
    done = cli("run", write("script.py", SCRIPTS[library]))
    assert done.status == 0, done.stderr
