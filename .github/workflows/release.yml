# A tag such as v0.2.0 builds every package, tests it, and publishes it with checksums.
name: release
on:
  push:
    tags: ['v*']
permissions:
  contents: read
jobs:
  build:
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - run: apt-get update -qq && apt-get install -qq -y git python3-pip
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$PWD"
      - run: ./dev test
      - name: Check that the tag names this version
        run: test "holdcheck ${GITHUB_REF_NAME#v}" = "$(build/holdcheck --version)"
      - run: ./dev package
      - run: tests/packages.sh build/packages
      - uses: actions/upload-artifact@v4
        with:
          name: packages
          path: build/packages/
  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: packages
      - run: sha256sum --check SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes ./*
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
