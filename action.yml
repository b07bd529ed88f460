name: mcp-checkup
description: Weigh and check this repository's MCP servers, and fail over a token budget or on findings.
branding:
  icon: activity
  color: green

inputs:
  fail-over-total:
    description: Fail if all tool definitions together have more than this many tokens.
  fail-on-severity:
    description: Fail on a finding at or above this level (low, medium or high).
  policies:
    description: Files, folders or packs with your own checks, one on each line.
  sarif:
    description: Write SARIF for code scanning to this path.
  args:
    description: More arguments for `mcp-checkup scan`, or for `analyze`. Quotes group words, and nothing is expanded.
  version:
    description: The release to download, such as 2.0.0, or latest. Without it, the Action builds its own source.
  analyze:
    description: One server to grade in place of the scan, as a command line, URL, file or folder.
  base:
    description: With analyze, a checkout of the pull request's base, or the folder of its stored run.
  min-score:
    description: With analyze, fail below this score.
  comment:
    description: With analyze, whether to keep a comment on the pull request (true or false).
    default: "true"
  comment-key:
    description: Tells apart the comments of several servers on one pull request.
    default: analyze
  github-token:
    description: The token that writes the comment. No other step gets it.
    default: ${{ github.token }}

outputs:
  exit-code:
    description: 0 passed, 1 over budget, 2 findings, 3 no server reachable, 4 the checkup itself failed.
    value: ${{ steps.scan.outputs.exit-code }}
  total-tokens:
    description: The tokens that the budget is compared with. Empty if no server was measured.
    value: ${{ steps.scan.outputs.total-tokens }}
  findings:
    description: The number of findings that are not waived.
    value: ${{ steps.scan.outputs.findings }}
  high:
    description: How many of those are high.
    value: ${{ steps.scan.outputs.high }}
  medium:
    description: How many of those are medium.
    value: ${{ steps.scan.outputs.medium }}
  low:
    description: How many of those are low.
    value: ${{ steps.scan.outputs.low }}
  json:
    description: The path of the JSON report.
    value: ${{ steps.scan.outputs.json }}
  markdown:
    description: The path of the Markdown report.
    value: ${{ steps.scan.outputs.markdown }}
  sarif:
    description: The path of the SARIF file, if it was asked for and written.
    value: ${{ steps.scan.outputs.sarif }}
  grade:
    description: With analyze, the letter. Empty if the server was not graded.
    value: ${{ steps.scan.outputs.grade }}
  score:
    description: With analyze, the score from 0 to 100. Empty if the server was not graded.
    value: ${{ steps.scan.outputs.score }}
  run:
    description: With analyze, the run folder, which can be stored as a later base.
    value: ${{ steps.scan.outputs.run }}
  comment:
    description: With analyze, the path of the comment's Markdown.
    value: ${{ steps.scan.outputs.comment }}

runs:
  using: composite
  steps:
    # setup-go changes PATH for the rest of the job, so it runs only where there is no Go to displace.
    - id: go
      if: inputs.version == ''
      shell: bash
      run: command -v go >/dev/null || echo missing=true >>"$GITHUB_OUTPUT"
    - if: steps.go.outputs.missing
      uses: actions/setup-go@v6
      with:
        go-version: stable
        cache: false
    - id: scan
      shell: bash
      env:
        INPUT_FAIL_OVER_TOTAL: ${{ inputs.fail-over-total }}
        INPUT_FAIL_ON_SEVERITY: ${{ inputs.fail-on-severity }}
        INPUT_POLICIES: ${{ inputs.policies }}
        INPUT_SARIF: ${{ inputs.sarif }}
        INPUT_ARGS: ${{ inputs.args }}
        INPUT_VERSION: ${{ inputs.version }}
        INPUT_ANALYZE: ${{ inputs.analyze }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_MIN_SCORE: ${{ inputs.min-score }}
        INPUT_COMMENT: ${{ inputs.comment }}
      run: bash "$GITHUB_ACTION_PATH/.github/action/scan.sh"
    # A step of its own, so that the token is in no process above a server.
    - id: comment
      if: ${{ !cancelled() && inputs.comment == 'true' && steps.scan.outputs.comment != '' }}
      shell: bash
      env:
        INPUT_GITHUB_TOKEN: ${{ inputs.github-token }}
        INPUT_COMMENT_KEY: ${{ inputs.comment-key }}
        COMMENT_FILE: ${{ steps.scan.outputs.comment }}
      run: bash "$GITHUB_ACTION_PATH/.github/action/comment.sh"
