name: Tests

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
        python: ["3.11", "3.14"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      # Every runner has Chrome. The test of the public link needs nginx, and runs on Linux alone.
      - if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install -y nginx fonts-noto-cjk
      - run: python run.py test --all
