# Builds the installers and the wheel, and runs the whole job from each. A tag such as v0.1.0 also drafts a release.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  CPU_TORCH: https://download.pytorch.org/whl/cpu

jobs:
  installer:
    strategy:
      fail-fast: false
      matrix:
        # A Linux build needs a glibc no older than its builder's, so this is the oldest Ubuntu that Qt runs on.
        os: [ubuntu-22.04, windows-2022, macos-14]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - name: Install Qt's system libraries, which the build takes in, and a screen
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          python -c 'import run; print(*(run.QT_LIBRARIES | run.X11_LIBRARIES).values())' |
            xargs sudo apt-get install -y xvfb xdotool
      - name: Install
        run: |
          pip install torch torchvision --index-url "$CPU_TORCH"
          pip install ".[installer]"
      - name: Build
        run: python packaging/build.py --installer
      - uses: actions/upload-artifact@v4
        with:
          name: release-${{ runner.os }}
          path: dist/gc-studio-*
          compression-level: 0
          if-no-files-found: error
      - name: Install the test tools, now that they cannot get into the release
        run: pip install ".[dev]"
      - name: Unpack and try it on Linux
        if: runner.os == 'Linux'
        run: |
          tar -xf dist/*.tar.gz -C "$RUNNER_TEMP"
          xvfb-run -s "-screen 0 1366x768x24" \
            python packaging/smoke.py "$RUNNER_TEMP/gc-studio/gc-studio" --extras --window window.png
      - name: Install and try it on Windows
        if: runner.os == 'Windows'
        shell: pwsh
        run: |
          $PSNativeCommandUseErrorActionPreference = $true
          $folder = "$env:RUNNER_TEMP\installed"
          Start-Process -Wait (Get-Item dist\*.exe).FullName "/VERYSILENT /SUPPRESSMSGBOXES /DIR=$folder"
          python packaging/smoke.py "$folder\gc-studio.exe" --extras
          python packaging/smoke.py "$folder\GC Studio.exe"
      - name: Mount and try it on macOS
        if: runner.os == 'macOS'
        run: |
          hdiutil attach dist/*.dmg -mountpoint "$RUNNER_TEMP/disk"
          python packaging/smoke.py "$RUNNER_TEMP/disk/GC Studio.app/Contents/MacOS/gc-studio" --extras
      - uses: actions/upload-artifact@v4
        if: always() && runner.os == 'Linux'
        with:
          name: window
          path: window.png

  wheel:
    runs-on: ubuntu-22.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - name: Build
        run: pip wheel --no-deps --wheel-dir dist .
      - uses: actions/upload-artifact@v4
        with:
          name: release-wheel
          path: dist/*.whl
      - name: Install and try it
        run: |
          pip install torch torchvision --index-url "$CPU_TORCH"
          pip install "$(ls dist/*.whl)[dev]"
          python packaging/smoke.py "$(command -v gc-studio)" --download

  draft:
    if: github.ref_type == 'tag'
    needs: [installer, wheel]
    runs-on: ubuntu-22.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          pattern: release-*
          merge-multiple: true
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum gc[-_]studio-* > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes gc[-_]studio-* SHA256SUMS
