# Builds the program for each system, and tests the archive that students would get.
name: Build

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
    strategy:
      fail-fast: false
      matrix:
        include:
          - os: ubuntu-22.04 # a build runs only on systems as new as the one that made it
            unpack: tar -C "$PLACE" -xf dist/*.tar.xz
            program: nnstudio/nnstudio
            display: xvfb-run -a -s "-screen 0 1366x768x24"
          - os: windows-latest
            unpack: unzip -q dist/*.zip -d "$PLACE"
            program: nnstudio/nnstudio.com
          - os: macos-latest
            unpack: tar -C "$PLACE" -xf dist/*.tar.xz
            program: nnstudio.app/Contents/MacOS/nnstudio
    name: ${{ matrix.os }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    env:
      PLACE: my cours d'été
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - name: Install the libraries that Qt needs
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install -y xvfb libegl1 libgl1 libdbus-1-3 libxkbcommon-x11-0 libxcb-cursor0 \
            libxcb-icccm4 libxcb-image0 libxcb-keysyms1 libxcb-render-util0 libxcb-shape0
      - name: Build
        run: python packaging/build.py
      - name: Test the archive
        run: |
          mkdir "$PLACE"
          ${{ matrix.unpack }}
          ${{ matrix.display }} "$PLACE/${{ matrix.program }}" selftest --out results
      - uses: actions/upload-artifact@v4
        with:
          name: nnstudio-${{ runner.os }}
          path: dist/nnstudio-*
          compression-level: 0
          if-no-files-found: error
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: screenshots-${{ runner.os }}
          path: results
