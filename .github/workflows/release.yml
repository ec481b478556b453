name: release
on:
  push:
    tags: ["v*"]
  workflow_dispatch:
permissions:
  contents: read
jobs:
  build:
    strategy:
      matrix:
        include:
          - { os: ubuntu-latest, target: x86_64-unknown-linux-gnu, flags: --zig --compatibility manylinux2014 }
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu, flags: --zig --compatibility manylinux2014 }
          - { os: macos-latest, target: universal2-apple-darwin, flags: "" }
          - { os: windows-latest, target: x86_64-pc-windows-msvc, flags: "" }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
      - run: rustup update stable && pip install "maturin[zig]"
      - if: runner.os == 'macOS'
        run: rustup target add aarch64-apple-darwin x86_64-apple-darwin
      - run: maturin build --release --target ${{ matrix.target }} ${{ matrix.flags }} --out dist
      - run: pip install --no-index dist/*.whl && scripts/check-guides hardcase
      - name: Put the wheel's command in an archive
        run: |
          name=hardcase-${{ matrix.target }}
          python -m zipfile --extract dist/*.whl wheel
          mkdir "$name"
          cp wheel/*.data/scripts/* README.md LICENSE-* "$name"
          chmod +x "$name"/hardcase*
          if [[ $RUNNER_OS == Windows ]]; then
            python -m zipfile --create "dist/$name.zip" "$name"
          else
            tar -czf "dist/$name.tar.gz" "$name"
          fi
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: dist
  publish:
    needs: build
    if: github.ref_type == 'tag'
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" dist/* --draft --repo "$GITHUB_REPOSITORY"
        env:
          GH_TOKEN: ${{ github.token }}
