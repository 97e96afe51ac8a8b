# Fuzzes the driver every night, and fails on a finding that no waiver covers.
name: drivecheck-nightly

on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  fuzz:
    runs-on: ubuntu-24.04
    timeout-minutes: 180
    strategy:
      fail-fast: false
      matrix:
        target: [commands, triples, flags]
        # Shards share nothing. For more machines, write a longer list, such as [1/4, 2/4, 3/4, 4/4].
        shard: [1/1]
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      # Add the steps that build or install the driver here.
      - uses: ./.github/actions/drivecheck
        with:
          name: shard-${{ strategy.job-index }}
          args: "fuzz ${{ matrix.target }} --driver @DRIVER@ --shipped-waivers --seconds 1200
            --seed ${{ github.run_number }} --shard ${{ matrix.shard }}
            --out drivecheck-reports/shard-${{ strategy.job-index }}/findings"
          allow-findings: true
          package: drivecheck==@VERSION@

  report:
    needs: fuzz
    if: ${{ !cancelled() }}
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
          path: shards
      - uses: ./.github/actions/drivecheck
        with:
          name: findings
          args: fuzz merge shards --out drivecheck-reports/findings/tests
          package: drivecheck==@VERSION@
