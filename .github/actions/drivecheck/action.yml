name: drivecheck
description: Runs one drivecheck command, and publishes its report as a job summary, an artifact and a pull-request comment.

inputs:
  args:
    description: The arguments of drivecheck, in a shell's quoting, such as `conformance --driver build/bin/clang`.
    required: true
  name:
    description: Names the artifact and the comment. Each use in one workflow run needs a name of its own.
    required: true
  allow-findings:
    description: If `true`, findings (exit status 1) do not fail the step.
    default: "false"
  comment:
    description: If `true`, keeps one comment up to date on the pull request. Needs the permission `pull-requests` at `write`.
    default: "true"
  timeout-minutes:
    description: Stops the command, and fails, after this long.
    default: "30"
  package:
    description: What pipx installs if drivecheck is not on PATH, such as a requirement or the path of a wheel.
    default: drivecheck
  token:
    description: The token with which the comment is written.
    default: ${{ github.token }}

runs:
  using: composite
  steps:
    - shell: bash
      env:
        PACKAGE: ${{ inputs.package }}
      run: command -v drivecheck || timeout 600 pipx install "$PACKAGE"
    - shell: bash
      env:
        ARGS: ${{ inputs.args }}
        NAME: ${{ inputs.name }}
        ALLOW_FINDINGS: ${{ inputs.allow-findings }}
        TIMEOUT_MINUTES: ${{ inputs.timeout-minutes }}
      run: >-
        drivecheck github run --out "drivecheck-reports/$NAME" --allow-findings="$ALLOW_FINDINGS"
        --timeout-minutes "$TIMEOUT_MINUTES" -- "$ARGS"
    - id: artifact
      if: ${{ !cancelled() }}
      uses: actions/upload-artifact@v4
      with:
        name: ${{ inputs.name }}
        path: drivecheck-reports/${{ inputs.name }}
    - if: ${{ !cancelled() && inputs.comment == 'true' }}
      shell: bash
      env:
        GH_TOKEN: ${{ inputs.token }}
        NAME: ${{ inputs.name }}
        LINK: ${{ steps.artifact.outputs.artifact-url }}
      run: drivecheck github comment --name "$NAME" --link "$LINK" "drivecheck-reports/$NAME/report.md"
