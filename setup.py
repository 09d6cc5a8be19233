"""Install each top-level folder as keybeam.<folder>, so none clashes with a user's own module."""

from pathlib import Path

from setuptools import find_packages, setup

FOLDERS = ["engine", "transforms", "training", "pipeline", "configs"]

setup(
    name="keybeam",
    version="0.1.0",
    description="Keyword extraction for English and Swedish, as Apache Beam transforms",
    long_description=Path("README.md").read_text(encoding="utf-8"),
    long_description_content_type="text/markdown",
    license="Apache-2.0",
    python_requires=">=3.11",
    package_dir={f"keybeam.{folder}": folder for folder in FOLDERS},
    packages=[
        f"keybeam.{package}"
        for package in find_packages(include=[f"{folder}*" for folder in FOLDERS])
    ],
    package_data={
        "": ["py.typed", "*.toml", "*.html", "models/*.npz", "models/NOTICE", "samples/*"]
    },
    entry_points={"console_scripts": ["keybeam = keybeam.pipeline.__main__:start"]},
    install_requires=[
        "apache-beam>=2.79,<3",
        "backports.zstd>=1.0; python_version < '3.14'",
        "chardet>=7.7",
        "click>=8.3",
        "jinja2>=3.1",
        "joblib>=1.4",
        "llvmlite>=0.44",
        "markdown-it-py>=3.0",
        "msgspec>=0.19",
        "nltk>=3.9",
        "numba>=0.61",
        "numpy>=2.1",
        "pyarrow>=20",
        "PyStemmer>=3.0",
        "rich>=13",
        "scikit-learn>=1.5",
        "scipy>=1.13",
        "selectolax>=1.0",
        "threadpoolctl>=3.5",
    ],
    extras_require={
        "gcp": ["apache-beam[gcp]"],
        "opensearch": ["opensearch-py>=3.0"],
        "dask": ["apache-beam[dask]"],
        "stanza": ["stanza>=1.10"],
        # Only for rebuilding the shipped models.
        "models": ["huggingface_hub", "safetensors", "simplemma>=2.0", "tokenizers>=1", "wordfreq"],
        "dev": ["build", "hypothesis", "mypy", "pytest", "ruff", "selenium"],
    },
)
