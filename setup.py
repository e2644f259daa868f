import re
from pathlib import Path

from setuptools import find_namespace_packages, setup

HERE = Path(__file__).parent

setup(
    name="tf1compat",
    version=re.search(r'__version__ = "(.+)"', (HERE / "tf1compat" / "__init__.py").read_text("utf-8")).group(1),
    description="Run TensorFlow 0.x and 1.x code on today's TensorFlow, prove its numbers, and port it",
    long_description=(HERE / "README.md").read_text("utf-8"),
    long_description_content_type="text/markdown",
    packages=find_namespace_packages(include=["tf1compat", "tf1compat.*"], exclude=["*.__pycache__"]),
    package_data={"": ["py.typed", "*.json", "*.txt", "*.tsv", "*.tsv.gz"]},
    # No supported TensorFlow exists for Python 3.8: 1.15 ends at 3.7, and 2.15 begins at 3.9.
    python_requires=">=3.7, !=3.8.*",
    install_requires=[
        # Python 3.7 is supported for real TensorFlow 1.15, which brings the old libraries itself.
        'tensorflow>=2.15; python_version >= "3.9"',
        'tensorflow==1.15.*; python_version < "3.8"',
        'protobuf<3.21; python_version < "3.8"',
        'tf-keras>=2.15; python_version >= "3.9"',
        "keras-applications>=1.0.8",
        "keras-preprocessing",
        # The last that has pkg_resources. It brings distutils too.
        "setuptools>=60,<81",
        'tf-slim>=1.1; python_version >= "3.9"',
        'tensorflow-estimator>=2.15; python_version >= "3.9"',
        'importlib-metadata>=4; python_version < "3.10"',
        "absl-py",
        "fissix",
        "h5py",
        # Old code's numbers need NumPy 1's arithmetic, which 2.1 is the last to offer. It stops at Python 3.13.
        # TensorFlow 2.15 needs NumPy 1, and 2.22 needs NumPy 2.
        'numpy<2.2; python_version < "3.14"',
        'numpy; python_version >= "3.14"',
        # TensorFlow imports it, and this release takes half a second to load.
        'ml-dtypes!=0.7.0; python_version >= "3.9"',
        "packaging",
        "wrapt",
        'keras; python_version >= "3.9"',
        'libcst>=1.4; python_version >= "3.9"',
        'pytest; python_version >= "3.9"',
        "pillow>=9.1",
        "six",
        "tqdm",
    ],
    extras_require={
        "plot": ["matplotlib"],
        "test": ["hypothesis", "matplotlib", "pytest", "pytest-xdist", "pyyaml", "scipy", "tensorboard"],
    },
    entry_points={
        "console_scripts": ["tf1compat = tf1compat.cli:main"],
        "pytest11": ["tf1compat = tf1compat.testing.plugin"],
    },
    classifiers=["Programming Language :: Python :: 3", "Typing :: Typed"],
    zip_safe=False,
)
