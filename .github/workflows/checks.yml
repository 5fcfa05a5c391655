name: Checks

on:
  push:
    branches: ['**']
  pull_request:
  # release.yml runs these on a tag.
  workflow_call:

permissions:
  contents: read

jobs:
  checks:
    # The public test data is not in the repository. The run lists the test files that it therefore leaves out.
    name: All checks that need no test data
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    container:
      # The oldest Node that kubeleak supports, on the Debian whose programs the tests use.
      image: node:20.19-bookworm
      # Tests wait for processes to vanish, so something must reap orphans.
      options: --init
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@v3
        with:
          init-shell: none
          generate-run-shell: false
      # The tests of installing are written for npm 11, and Node 20 comes with npm 10.
      - run: npm install --global npm@11
      - run: .ci/run --without-data
