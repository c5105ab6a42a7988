name: Test

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 20
      - name: Install what the tests need
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          grep -v '^#' .ci/debian-packages | xargs sudo apt-get install -y
          # Ubuntu withholds the namespaces that bubblewrap and Chromium's sandbox need.
          sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: npm ci
      - name: Download Electron
        run: npm exec --no -- node node_modules/electron/install.js
      - name: Test, with the real Electron
        env:
          COPPICE_TEST_ELECTRON: required
        run: npm test
      - name: Install and update the .deb
        if: runner.os == 'Linux'
        env:
          COPPICE_TEST_ELECTRON: required
        run: sudo -E env "PATH=$PATH" npm run test:package
      - if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: screenshots-${{ matrix.os }}
          path: test-results

  check:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
          # An install from git cannot clone a shallow copy.
          fetch-depth: 0
      - uses: actions/setup-node@v5
        with:
          node-version: 20
      - run: npm run check
      - run: npm run test:install
