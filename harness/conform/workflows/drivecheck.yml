# Fails a pull request whose driver differs from the suite, and shows what it changes in the goldens.
name: drivecheck

on: pull_request

permissions:
  contents: read
  pull-requests: write

concurrency:
  group: drivecheck-${{ github.event.pull_request.number }}
  cancel-in-progress: true

jobs:
  check:
    runs-on: ubuntu-24.04
    timeout-minutes: 180
    steps:
      # The checkout is a merge commit, whose first parent is the base.
      - uses: actions/checkout@v4
        with:
          fetch-depth: 2
          persist-credentials: false
      # Add the steps that build or install the driver here.
      - uses: ./.github/actions/drivecheck
        with:
          name: golden-review
          args: "golden review @GOLDEN@ --base HEAD^1"
          allow-findings: true
          package: drivecheck==@VERSION@
      - if: ${{ !cancelled() }}
        uses: ./.github/actions/drivecheck
        with:
          name: conformance
          args: "conformance @SUITE@ --driver @DRIVER@"
          package: drivecheck==@VERSION@
