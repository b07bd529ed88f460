version: "2"
linters:
  default: standard
  enable: [bodyclose, copyloopvar, depguard, errorlint, gocritic, misspell, nilerr, nolintlint, revive, unconvert, unparam, usestdlibvars]
  settings:
    depguard:
      rules:
        engine:
          files: ["**/engine/**"]
          deny:
            - {pkg: github.com/mcp-checkup/mcp-checkup/cmd, desc: imports run from cmd to engine}
        leaves:
          list-mode: strict
          files: ["**/sdk/**", "**/policies/**", "!$test"]
          allow: [$gostd, github.com/mcp-checkup/mcp-checkup/sdk]
        commands:
          files: ["**/cmd/internal/**"]
          deny:
            - {pkg: github.com/mcp-checkup/mcp-checkup/cmd/internal/cli, desc: only main imports the commands}
        below-the-commands:
          files: ["**/cmd/internal/**", "!**/cli/**"]
          deny:
            - {pkg: github.com/spf13, desc: flags belong in cli}
        below-the-reports:
          files: ["**/cmd/internal/**", "!**/cli/**", "!**/report/**", "!**/runfolder/**", "!**/preflight/**"]
          deny:
            - {pkg: github.com/mcp-checkup/mcp-checkup/cmd/internal/report, desc: a result does not know how it is shown}
            - {pkg: github.com/mcp-checkup/mcp-checkup/cmd/internal/report/formats, desc: a result does not know how it is shown}
        plain-proxy:
          files: ["**/proxy/**", "**/clientside/**", "**/wire/**", "**/trim/**", "!$test"]
          deny:
            - {pkg: github.com/mcp-checkup/mcp-checkup/engine/tokens, desc: a plain proxy counts nothing}
            - {pkg: github.com/mcp-checkup/mcp-checkup/cmd/internal/audit, desc: a plain proxy has no database}
            - {pkg: github.com/mcp-checkup/mcp-checkup/cmd/internal/serve/gateway, desc: the gateway builds on the proxy}
        runtimes:
          files: ["!**/engine/internal/**", "!$test"]
          deny:
            - {pkg: github.com/open-policy-agent/opa, desc: checks run behind the engine}
            - {pkg: github.com/tetratelabs/wazero, desc: checks run behind the engine}
    misspell:
      ignore-rules: [nmae, requierd, descripton]
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt]
