name: test

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    env:
      # The Action builds with these, and so shares the tests' build cache.
      CGO_ENABLED: "0"
      GOFLAGS: -trimpath
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - run: go test -timeout 20m ./...
      - name: Try the Action
        id: checkup
        uses: ./
        with:
          policies: testdata/demo/policy
          sarif: reports/mcp-checkup.sarif
          args: --tools-json "testdata/demo/files.json"
      - name: Check its outputs
        shell: bash
        env:
          TOKENS: ${{ steps.checkup.outputs.total-tokens }}
          SARIF: ${{ steps.checkup.outputs.sarif }}
        run: test "$TOKENS" = 220 && grep -q ACME01 "$SARIF"

  everything:
    runs-on: ubuntu-latest
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - uses: goreleaser/goreleaser-action@v6
        with:
          version: v2.11.2
          install-only: true
      - run: .ci/run
