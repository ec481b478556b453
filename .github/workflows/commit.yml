name: commit
on: [push, pull_request]
permissions:
  contents: read
jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable
      - run: cargo run -- test
      - run: .ci/run
  other-systems:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: macos-latest, tests: "" }
          # The tests of these three need a Unix shell or its signals, and check-guides stands in for them.
          - { os: windows-latest, tests: --exclude hardcase --exclude hardcase-run --exclude hardcase-harness }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable && cargo build
      - run: scripts/check-guides "$PWD/target/debug/hardcase"
      - if: ${{ !cancelled() }}
        run: cargo test --workspace --no-fail-fast ${{ matrix.tests }}
