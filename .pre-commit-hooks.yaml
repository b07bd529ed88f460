- id: mcp-checkup
  name: mcp-checkup
  description: Check MCP configs for secrets and unsafe commands. No server is started or contacted.
  language: golang
  # Each file becomes a --config. Discovery would judge the committer's own configs too.
  entry: >-
    sh -c 'for word; do shift; if [ -f "$word" ]; then word=--config=$word; fi; set -- "$@" "$word"; done;
    exec mcp-checkup scan --no-connect --fail-on-severity high "$@"' mcp-checkup
  files: (^|/)(\.mcp|(\.cursor|\.vscode|\.github|\.roo|\.amazonq|\.kiro/settings)/mcp)\.json$
  require_serial: true
