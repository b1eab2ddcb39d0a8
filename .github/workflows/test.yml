name: Test

on:
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - run: rustup update stable --no-self-update
      - run: .ci/run

  # The suite needs bash, symbolic links and Debian's tools, so only the rest runs here.
  other-systems:
    strategy:
      fail-fast: false
      matrix:
        runner: [macos-15, windows-2025]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 45
    defaults:
      run:
        shell: bash # PowerShell would not expand *.whl.
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - run: rustup update stable --no-self-update
      - run: cargo run --locked -- testdata/*.whl
      - run: cargo run --locked -- testdata/*.whl --used-by testdata/app -o report.html -o report.json
      - run: cargo test --locked --lib
