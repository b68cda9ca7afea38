name: CI

on: [push, pull_request]

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
      - run: rustup toolchain install 1.95 --component clippy,rustfmt && rustup default 1.95
      - run: .ci/run

  macos:
    runs-on: macos-15
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 && rustup default 1.95
      # With CI=true, a test fails when its toolchain is missing.
      - run: CI=false cargo test --locked --workspace --no-fail-fast

  archives:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm, macos-15]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 && rustup default 1.95
      - if: runner.os == 'macOS'
        run: brew install gnu-tar
      - run: scripts/try-install "$(scripts/release dist)"
      - uses: actions/upload-artifact@v4
        with:
          name: cairn-${{ matrix.os }}
          path: dist/
