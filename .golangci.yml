version: "2"
linters:
  default: standard
  enable: [bodyclose, copyloopvar, depguard, errorlint, gocritic, lll, misspell, nilerr, nolintlint, revive, unconvert, unparam, usestdlibvars]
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
        # Each folder of cmd/internal imports only those that come after it here.
        cli:
          files: ["**/cmd/internal/**", "!$test", "!**/internal/cli/**"]
          deny: [{pkg: github.com/mcp-checkup/mcp-checkup/cmd/internal/cli, desc: it is a higher layer}]
        serve:
          files: ["**/cmd/internal/**", "!$test", "!**/internal/{cli,serve}/**"]
          deny: [{pkg: github.com/mcp-checkup/mcp-checkup/cmd/internal/serve, desc: it is a higher layer}]
        report:
          files: ["**/cmd/internal/**", "!$test", "!**/internal/{cli,serve,report}/**"]
          deny: [{pkg: github.com/mcp-checkup/mcp-checkup/cmd/internal/report, desc: it is a higher layer}]
        advice:
          files: ["**/cmd/internal/**", "!$test", "!**/internal/{cli,serve,report,advice}/**"]
          deny: [{pkg: github.com/mcp-checkup/mcp-checkup/cmd/internal/advice, desc: it is a higher layer}]
        packs:
          files: ["**/cmd/internal/**", "!$test", "!**/internal/{cli,serve,report,advice,packs}/**"]
          deny: [{pkg: github.com/mcp-checkup/mcp-checkup/cmd/internal/packs, desc: it is a higher layer}]
        guard:
          files: ["**/cmd/internal/**", "!$test", "!**/internal/{cli,serve,report,advice,packs,guard}/**"]
          deny: [{pkg: github.com/mcp-checkup/mcp-checkup/cmd/internal/guard, desc: it is a higher layer}]
        checkup:
          files: ["**/cmd/internal/**", "!$test", "!**/internal/{cli,serve,report,advice,packs,guard,checkup}/**"]
          deny: [{pkg: github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup, desc: it is a higher layer}]
        cost:
          files: ["**/cmd/internal/**", "!$test", "!**/internal/{cli,serve,report,advice,packs,guard,checkup,cost}/**"]
          deny: [{pkg: github.com/mcp-checkup/mcp-checkup/cmd/internal/cost, desc: it is a higher layer}]
        model:
          files: ["**/cmd/internal/**", "!$test", "!**/internal/{cli,serve,report,advice,packs,guard,checkup,cost,model}/**"]
          deny: [{pkg: github.com/mcp-checkup/mcp-checkup/cmd/internal/model, desc: it is a higher layer}]
        input:
          files: ["**/cmd/internal/**", "!$test", "!**/internal/{cli,serve,report,advice,packs,guard,checkup,cost,model,input}/**"]
          deny: [{pkg: github.com/mcp-checkup/mcp-checkup/cmd/internal/input, desc: it is a higher layer}]
        audit:
          files: ["**/cmd/internal/**", "!$test", "!**/internal/{cli,serve,report,advice,packs,guard,checkup,cost,model,input,audit}/**"]
          deny: [{pkg: github.com/mcp-checkup/mcp-checkup/cmd/internal/audit, desc: it is a higher layer}]
        mcp:
          files: ["**/cmd/internal/**", "!$test", "!**/internal/{cli,serve,report,advice,packs,guard,checkup,cost,model,input,audit,mcp}/**"]
          deny: [{pkg: github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp, desc: it is a higher layer}]
        flags:
          files: ["**/cmd/internal/**", "!**/internal/cli/**"]
          deny: [{pkg: github.com/spf13, desc: flags belong in cli}]
        one-json-library:
          files: ["**/cmd/**", "**/engine/**", "!$test"]
          deny:
            - {pkg: encoding/json, desc: use go-json-experiment}
            - {pkg: github.com/tidwall/gjson, desc: use go-json-experiment}
        plain-proxy:
          files: ["**/internal/{serve/proxy,serve/clientside,mcp/wire,cost/trim}/**", "!$test"]
          deny:
            - {pkg: github.com/mcp-checkup/mcp-checkup/engine/tokens, desc: a plain proxy counts nothing}
            - {pkg: github.com/mcp-checkup/mcp-checkup/cmd/internal/audit, desc: a plain proxy has no database}
            - {pkg: github.com/mcp-checkup/mcp-checkup/cmd/internal/serve/gateway, desc: the gateway builds on the proxy}
        runtimes:
          files: ["!**/engine/internal/**", "!$test"]
          deny:
            - {pkg: github.com/open-policy-agent/opa, desc: checks run behind the engine}
            - {pkg: github.com/tetratelabs/wazero, desc: checks run behind the engine}
    lll:
      line-length: 140
      tab-width: 4
    misspell:
      ignore-rules: [nmae, requierd, descripton]
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt]
