name: Checks

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  everything:
    runs-on: ubuntu-latest
    # Debian, where .ci/run can install Chromium.
    container: python:3.11-bookworm
    steps:
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory '*'
      - run: bash .ci/run

  versions:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        include:
          - { python: "3.11", resolution: lowest-direct }
          - { python: "3.13", resolution: highest }
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - run: pip install uv
      - run: uv venv && uv pip install --resolution ${{ matrix.resolution }} -e '.[test]'
      # The runner's own Chromium cannot start its sandbox, so the browser tests are left to the other job.
      - run: .venv/bin/pytest -n 2 -k 'not Chromium and not Firefox'
