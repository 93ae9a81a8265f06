# Builds a wheel and a binary for each platform, and runs the demo from both. A tag such as v0.3.0 puts them in a draft
# release, for a person to publish. Run by hand, the workflow only keeps them as artifacts.
name: release
on:
  push:
    tags: ["v*"]
  workflow_dispatch:
permissions:
  contents: read
defaults:
  run:
    shell: bash
jobs:
  build:
    name: ${{ matrix.target }}
    runs-on: ${{ matrix.runner }}
    strategy:
      fail-fast: false
      matrix:
        include:
          - { target: x86_64-unknown-linux-gnu, runner: ubuntu-24.04 }
          - { target: aarch64-unknown-linux-gnu, runner: ubuntu-24.04-arm }
          - { target: x86_64-apple-darwin, runner: macos-15-intel }
          - { target: aarch64-apple-darwin, runner: macos-15 }
          - { target: x86_64-pc-windows-msvc, runner: windows-2025 }
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - name: Install Rust
        run: |
          rustup toolchain install 1.95 --profile minimal
          rustup default 1.95
      # On Linux the action builds in a container with an old glibc, so that the wheel runs on older systems.
      - name: Build the wheel
        uses: PyO3/maturin-action@v1
        with:
          target: ${{ matrix.target }}
          rust-toolchain: "1.95"
          manylinux: "2_28"
          args: --release --out .
      # On Linux the binary needs the runner's glibc or a later one. An older system can use the wheel.
      - name: Build the binary
        env:
          TARGET: ${{ matrix.target }}
          CARGO_TARGET_DIR: ${{ runner.temp }}/target
        run: |
          cargo install --locked --path . --root staged
          cp LICENSE staged/bin/
          tar -czf "quis-$TARGET.tar.gz" -C staged/bin .
      - name: Run the demo from each
        run: |
          staged/bin/quis demo --out "$RUNNER_TEMP/from-binary"
          pip install ./*.whl
          quis demo --out "$RUNNER_TEMP/from-wheel"
          python -c 'import quis; assert quis.run(settings="data/quis.toml").verdict == "FAIL"'
      - name: Check the tag against the version
        if: github.ref_type == 'tag'
        run: test "$(quis --version)" = "quis ${GITHUB_REF_NAME#v}"
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.target }}
          path: quis*.*
          if-no-files-found: error
  draft:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          path: dist
          merge-multiple: true
      - name: Draft the release
        working-directory: dist
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum -- *.whl *.tar.gz > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes ./*
