name: tilecurate review
description: Check the eval scenarios that a pull request adds or changes, and annotate what is wrong.
inputs:
  tile:
    description: The tile's folder, or a repository of tiles.
    default: .
  base:
    description: Review only what changed since the merge base with this commit. Empty reviews everything.
    default: ${{ github.event.pull_request.base.sha }}
  results:
    description: A results file or folder, to hold new scenarios to their measured lift.
    default: ""
  sarif:
    description: Also write the findings to this file, as SARIF.
    default: ""
runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v5
      with:
        python-version: "3.12"
        update-environment: false
    - shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        "$PYTHON" -m venv "$RUNNER_TEMP/tilecurate"
        "$RUNNER_TEMP/tilecurate/bin/pip" install --quiet --constraint "$GITHUB_ACTION_PATH/requirements.lock" "$GITHUB_ACTION_PATH"
    - id: review
      shell: bash
      # Inputs go through the environment, so that none is ever read as shell code.
      env:
        TILE: ${{ inputs.tile }}
        BASE: ${{ inputs.base }}
        RESULTS: ${{ inputs.results }}
        SARIF: ${{ inputs.sarif }}
      run: |
        review() {
          "$RUNNER_TEMP/tilecurate/bin/tilecurate" review ${BASE:+"--base=$BASE"} ${RESULTS:+"--results=$RESULTS"} "$@" -- "$TILE"
        }
        review --format markdown >> "$GITHUB_STEP_SUMMARY" 2> /dev/null || true
        if [ -n "$SARIF" ]; then review --format sarif "--output=$SARIF" 2> /dev/null || true; fi
        review --format github
