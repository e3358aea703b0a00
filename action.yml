name: holdcheck
description: Lint and test HTCondor job policies, and show what a pull request changes in them
inputs:
  command:
    description: The holdcheck command, lint, test or diff
    default: lint
  paths:
    description: Files and folders, one on a line
    default: .
  args:
    description: Further arguments, separated by blanks, such as --htcondor 24.0,25
    default: ''
  format:
    description: The form of the result
    default: github
  base:
    description: For diff, the commit to compare with
    default: ${{ github.event.pull_request.base.sha || github.event.before }}
  fail-on:
    description: For diff, the verdict that fails the step; unknown, different (which includes unknown) or never
    default: unknown
outputs:
  verdict:
    description: For diff, same, different or unknown
    value: ${{ steps.run.outputs.verdict }}
  report:
    description: For diff, a Markdown file that can be posted as a comment
    value: ${{ steps.run.outputs.report }}
runs:
  using: composite
  steps:
    - id: source
      name: Identify the source
      shell: bash
      run: '"$GITHUB_ACTION_PATH/packaging/action.sh" key'
    - uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/holdcheck
        key: ${{ steps.source.outputs.key }}
    - id: build
      name: Fetch holdcheck's release, or else build it
      shell: bash
      run: '"$GITHUB_ACTION_PATH/packaging/action.sh" build'
      env:
        ACTION_REPOSITORY: ${{ github.action_repository }}
        ACTION_REF: ${{ github.action_ref }}
        INPUT_COMMAND: ${{ inputs.command }}
    # Saved before the run, which fails whenever there is a finding.
    - uses: actions/cache/save@v4
      if: steps.build.outputs.built == 'true'
      with:
        path: ${{ runner.temp }}/holdcheck
        key: ${{ steps.source.outputs.key }}
    - id: run
      name: Run holdcheck
      shell: bash
      run: '"$GITHUB_ACTION_PATH/packaging/action.sh" run'
      env:
        INPUT_COMMAND: ${{ inputs.command }}
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_ARGS: ${{ inputs.args }}
        INPUT_FORMAT: ${{ inputs.format }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
