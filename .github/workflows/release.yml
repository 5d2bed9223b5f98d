# Pushing a tag such as v0.1.0 runs the tests, builds the program on each system, the one-file page
# and the JavaScript package, and drafts a release.
name: release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      matrix:
        include:
          # The program needs a glibc as new as the one that it is built on, which here is 2.28.
          - { os: ubuntu-latest, name: linux-x86_64, container: "almalinux:8" }
          - { os: macos-latest, name: macos-arm64 }
          - { os: windows-latest, name: windows-x86_64 }
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    steps:
      - if: matrix.container
        run: |
          dnf install -y findutils gcc git gzip jq tar
          curl --proto '=https' --tlsv1.2 -sSf https://sh.rustup.rs | sh -s -- -y --profile minimal
          echo "$HOME/.cargo/bin" >>"$GITHUB_PATH"
      - uses: actions/checkout@v7
      - run: rustup update stable
      - run: .ci/package "dreadrule-$GITHUB_REF_NAME-${{ matrix.name }}"
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.name }}
          path: target/archives/*.tar.gz

  page:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - run: rustup update stable
      - run: .ci/page
      - uses: actions/upload-artifact@v7
        with:
          name: page
          path: |
            target/dreadrule.html
            target/dreadrule.tgz

  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v7
      - run: rustup update stable
      - run: cargo test --locked --no-fail-fast

  publish:
    needs: [build, page, test]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v7
      - uses: actions/download-artifact@v8
        with:
          path: archives
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" archives/* --draft --notes-file CHANGELOG.md
        env:
          GH_TOKEN: ${{ github.token }}
