name: Installers

on:
  push:
    tags: ['v*']
  workflow_dispatch:

permissions:
  contents: read

jobs:
  package:
    name: ${{ matrix.name }}
    strategy:
      fail-fast: false
      matrix:
        include:
          # A program runs only on a C library as new as the one that it was built with.
          - { name: linux, runner: ubuntu-22.04 }
          - { name: macos, runner: macos-latest }
          - { name: windows, runner: windows-latest }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: rustup update stable && rustup default stable
      - run: scripts/package
      - name: Try the command line
        run: target/release/ctxview report lesson:fix-the-bug
      - uses: actions/upload-artifact@v4
        with:
          name: ctxview-${{ matrix.name }}
          path: target/packages/*
          if-no-files-found: error

  web:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: rustup update stable && rustup default stable
      - run: scripts/web
      - uses: actions/upload-artifact@v4
        with:
          name: ctxview-web
          path: target/web/ctxview.html
          if-no-files-found: error
