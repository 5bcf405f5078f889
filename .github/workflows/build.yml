name: Build

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - {runner: ubuntu-latest, parts: cli linux browser, shell: bash}
          - {runner: macos-latest, parts: darwin, shell: bash}
          - {runner: windows-latest, parts: windows, shell: "msys2 {0}"}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    defaults:
      run:
        shell: ${{ matrix.shell }}
    steps:
      - name: Keep line endings as they are
        shell: bash
        run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - uses: msys2/setup-msys2@v2
        if: runner.os == 'Windows'
        with:
          msystem: UCRT64
          path-type: inherit
          install: make perl zip mingw-w64-ucrt-x86_64-gcc
      - name: Test on loopback
        run: make test-portable
      - name: Build and package
        run: make package PARTS="${{ matrix.parts }}"
      - uses: actions/upload-artifact@v4
        with:
          name: darkcosmos-${{ runner.os }}
          path: dist/
