name: skilldoctor
description: Check Agent Skills, annotate their findings and write a job summary.
branding:
  icon: activity
  color: green

inputs:
  path:
    description: What to check, one target a line. A target is a skill, a folder tree, a glob or a zip.
    default: .
  rubric:
    description: default, publish, registry, prompt, or a rubric file.
  host:
    description: Check for these hosts only, separated by commas.
  fail-on:
    description: The least severity that fails the job (error, warning, note or never).
  fail-under:
    description: The lowest score or grade that passes.
  base:
    description: A git revision. Only what got worse since then fails. The checkout needs its history.
  sarif:
    description: Also write SARIF to this file, for code scanning.

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: "3.12"
        update-environment: false

    - name: Install skilldoctor
      id: install
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        venv="$RUNNER_TEMP/skilldoctor-venv"
        "$PYTHON" -I -m venv "$venv"
        if [ -d "$venv/Scripts" ]; then bin="$venv/Scripts"; else bin="$venv/bin"; fi
        "$bin/python" -I -m pip install --quiet --disable-pip-version-check "$GITHUB_ACTION_PATH"
        echo "program=$bin/skilldoctor" >> "$GITHUB_OUTPUT"

    # Inputs reach the shell as variables, so that none of them can be read as code.
    - name: Check skills
      shell: bash
      env:
        PROGRAM: ${{ steps.install.outputs.program }}
        INPUT_PATH: ${{ inputs.path }}
        INPUT_RUBRIC: ${{ inputs.rubric }}
        INPUT_HOST: ${{ inputs.host }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_FAIL_UNDER: ${{ inputs.fail-under }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_SARIF: ${{ inputs.sarif }}
      run: |
        targets=(--)
        while read -r target; do
          if [ -n "$target" ]; then targets+=("$target"); fi
        done <<< "$INPUT_PATH"
        check=("$PROGRAM" check ${INPUT_RUBRIC:+"--rubric=$INPUT_RUBRIC"} ${INPUT_HOST:+"--host=$INPUT_HOST"})
        if [ -n "$INPUT_SARIF" ]; then
          "${check[@]}" --format=sarif "--output=$INPUT_SARIF" --fail-on=never --fail-under=0 "${targets[@]}"
        fi
        "${check[@]}" --format=github "--summary=$GITHUB_STEP_SUMMARY" ${INPUT_BASE:+"--base=$INPUT_BASE"} \
          ${INPUT_FAIL_ON:+"--fail-on=$INPUT_FAIL_ON"} ${INPUT_FAIL_UNDER:+"--fail-under=$INPUT_FAIL_UNDER"} \
          "${targets[@]}"
