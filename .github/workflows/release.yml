name: Release

on:
  release:
    types: [published]

permissions:
  contents: read

jobs:
  test:
    uses: ./.github/workflows/test.yml

  ios:
    runs-on: macos-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v6
      - uses: dtolnay/rust-toolchain@1.95.0
        with:
          components: rust-src
          targets: aarch64-apple-ios
      - run: cargo xtask ios
      - uses: actions/upload-artifact@v6
        with:
          name: ios
          path: target/ios

  package:
    needs: [test, ios]
    runs-on: ubuntu-latest
    timeout-minutes: 120
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v6
      - uses: actions/download-artifact@v7
        with:
          name: ios
          path: target/ios
      # The task fetches its compilers with this. The runner has Android's NDK.
      - uses: mamba-org/setup-micromamba@v3
      - name: Build the package and attach it
        env:
          GH_TOKEN: ${{ github.token }}
          TAG: ${{ github.event.release.tag_name }}
        run: |
          package=$(cargo xtask package --all --phones)
          gh release upload "$TAG" "$package" --clobber
