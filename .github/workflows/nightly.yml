# Fuzzes the two newest releases of clang and the reference's model of each. Only a finding without a waiver fails.
name: nightly

on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - run: |
          rustup default stable && rustup update stable
          cargo build --release --locked --package drivecheck --package xtask
          # An artifact keeps no executable bits.
          tar -cf programs.tar target/release/drivecheck target/release/refcc target/release/xtask
      - uses: actions/upload-artifact@v4
        with:
          name: programs
          path: programs.tar

  fuzz:
    needs: build
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        release: ["22", "23"]
        # The real clang by itself, or the reference against it.
        role: [--driver, --against]
        target: [commands, triples, flags]
        # Shards share nothing. For more machines, make this list longer.
        shard: [1/2, 2/2]
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: ${{ runner.temp }}/bin/micromamba
      - uses: actions/download-artifact@v4
        with:
          name: programs
      - name: Install the release, and give the reference its profile
        env:
          RELEASE: ${{ matrix.release }}
        run: |
          tar -xf programs.tar
          echo "$PWD/target/release" >> "$GITHUB_PATH"
          target/release/drivecheck profile "$(target/release/xtask toolchains "$RELEASE")" > oracle.toml
          echo "REFCC_PROFILE=$PWD/oracle.toml" >> "$GITHUB_ENV"
      - uses: ./.github/actions/drivecheck
        with:
          name: shard-${{ strategy.job-index }}
          args: >-
            fuzz ${{ matrix.target }} ${{ matrix.role }} .toolchains/${{ matrix.release }}/bin/clang --shipped-waivers
            --seconds 1200 --seed ${{ github.run_number }} --shard ${{ matrix.shard }}
            --out drivecheck-reports/shard-${{ strategy.job-index }}/findings
          allow-findings: true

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
          name: programs
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
          path: shards
      - run: |
          tar -xf programs.tar
          echo "$PWD/target/release" >> "$GITHUB_PATH"
      - uses: ./.github/actions/drivecheck
        with:
          name: findings
          args: fuzz merge shards --out drivecheck-reports/findings/tests
