# Copy to .github/workflows/. It expects pto-avs as a submodule, and `make my-core` to build a pipe
# target. docs/gating.md says how to write known-failures.yaml.
name: PTO conformance

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  conformance:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
        with:
          submodules: true

      - name: Build
        run: |
          pto-avs/tools/setup
          ninja -C pto-avs
          make my-core

      - name: Run the suite
        run: >
          pto-avs/build/pto-avs run --pipe ./my-core -j "$(nproc)"
          --profile my-core.yaml --mandatory --known-failures known-failures.yaml
          --json report.json --junit report.xml --html report.html >report.tap

      - name: Summarise
        if: ${{ !cancelled() && hashFiles('report.tap') != '' }}
        run: |
          sed -n '/^not ok/{/ # TODO /!p}' report.tap | head -n 20
          tail -n 1 report.tap >>"$GITHUB_STEP_SUMMARY"

      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: conformance
          path: report.*
