name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  ci:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # pip installs from this repository
      - uses: actions/setup-python@v5
        with:
          python-version: |
            3.14
            3.15
      - run: .ci/run
