# Shows what a pull request changes in the goldens, and how the reference and real clang conform.
name: review

on: pull_request

permissions:
  contents: read
  pull-requests: write

concurrency:
  group: review-${{ github.event.pull_request.number }}
  cancel-in-progress: true

jobs:
  reports:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      # The checkout is a merge commit, whose first parent is the base.
      - uses: actions/checkout@v4
        with:
          fetch-depth: 2
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: ${{ runner.temp }}/bin/micromamba
      - name: Build, and install the oracles
        run: |
          rustup default stable && rustup update stable
          cargo build --locked
          cargo xtask toolchains upstream-22 23
          echo "$PWD/target/debug" >> "$GITHUB_PATH"
      - uses: ./.github/actions/drivecheck
        with:
          name: golden-review
          args: golden review --base HEAD^1
          allow-findings: true
      - if: ${{ !cancelled() }}
        uses: ./.github/actions/drivecheck
        with:
          name: conformance
          args: conformance --driver reference --driver .toolchains/upstream-22/bin/clang --driver .toolchains/23/bin/clang
