name: clustex
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - beautifulsoup4>=4.13.3
  - ipywidgets>=8.1
  - jupyterlab>=4.2
  - matplotlib-base>=3.9
  - numpy>=2.0
  - pandas>=2.2.2
  - pyarrow>=16
  - scikit-learn>=1.6
  - scipy>=1.13
  - pip
  # clustex itself, and what else pyproject.toml lists: conda-forge has no turbohtml.
  - pip:
      - -e .[test]
