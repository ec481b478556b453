name: nightly
on:
  schedule:
    - cron: "0 2 * * *"
  workflow_dispatch:
permissions:
  contents: read
jobs:
  check-all:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
      - run: rustup update stable
      - run: scripts/check-all
      - run: scripts/check-install
  fuzz:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable && cargo install cargo-fuzz --locked
      - uses: actions/cache/restore@v4
        with:
          path: state/corpus
          key: corpus-${{ matrix.shard }}-${{ github.run_id }}
          restore-keys: corpus-${{ matrix.shard }}-
      - run: cargo run --release -- fuzz --time 4h --shard ${{ matrix.shard }}/4 --state state
      # A finding fails the step above, and the night's corpus is still worth keeping.
      - if: always()
        uses: actions/cache/save@v4
        with:
          path: state/corpus
          key: corpus-${{ matrix.shard }}-${{ github.run_id }}
      - if: always()
        uses: actions/upload-artifact@v4
        with:
          name: shard-${{ matrix.shard }}
          path: state
  merge:
    needs: fuzz
    if: always()
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          path: shards
      - run: rustup update stable
      - run: cargo run --release -- merge shards/* --state joined
      - if: always()
        uses: actions/upload-artifact@v4
        with:
          name: joined
          path: joined
