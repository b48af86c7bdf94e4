name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --profile default && rustup default 1.95
      - name: Install actionlint
        if: runner.os == 'Linux'
        run: go install github.com/rhysd/actionlint/cmd/actionlint@latest && go env GOPATH | sed 's|$|/bin|' >>"$GITHUB_PATH"
      - name: Every test and lint, with windows and a browser
        if: runner.os == 'Linux'
        run: |
          # Ubuntu forbids the user namespaces that Chromium's sandbox needs.
          sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
          .ci/run
      - name: Every test that needs no window
        if: runner.os != 'Linux'
        run: cargo test --workspace --all-features --locked

  downloads:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-22.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - name: Build
        run: |
          # shellcheck source=/dev/null
          source scripts/packages.sh
          need "${FOR_SOUND_AND_PADS[@]}"
          cargo install --path game --locked --features gamepad,sound --root target/install
          mv target/install/bin fogline
          cp README.md LICENSE-MIT LICENSE-APACHE fogline
          # An artifact's zip would lose the permission to run them.
          [[ $RUNNER_OS == Windows ]] || { tar -czf fogline.tar.gz fogline && rm -r fogline; }
      - uses: actions/upload-artifact@v4
        with:
          name: fogline-${{ runner.os }}-${{ runner.arch }}
          path: fogline*

  site:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - run: scripts/web --out site
      - uses: actions/upload-artifact@v4
        with:
          name: fogline-web
          path: site
