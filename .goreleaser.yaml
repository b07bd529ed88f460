version: 2
project_name: mcp-checkup

before:
  hooks:
    - "{{ if .IsSnapshot }}true{{ else }}.ci/check-tag {{ .Version }}{{ end }}"

builds:
  - main: ./cmd/mcp-checkup
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X github.com/mcp-checkup/mcp-checkup/cmd/internal/base/version.version={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"
    hooks:
      post:
        - go run -trimpath ./cmd/tools/wheel -version {{ .Version }} -target {{ .Os }}/{{ .Arch }} -binary "{{ .Path }}" -out dist/wheels

# The Action looks for these names in checksums.txt.
archives:
  - name_template: "{{ .ProjectName }}_{{ .Version }}_{{ .Os }}_{{ .Arch }}"
    formats: [tar.gz]
    format_overrides:
      - {goos: windows, formats: [zip]}
    builds_info: {owner: root, group: root, mode: 0755, mtime: "{{ .CommitDate }}"}
    files:
      - {src: LICENSE, info: &document {owner: root, group: root, mode: 0644, mtime: "{{ .CommitDate }}"}}
      - {src: README.md, info: *document}

nfpms:
  - formats: [deb, rpm]
    description: Measure what MCP servers cost in tokens, and find what is wrong with them
    homepage: https://github.com/mcp-checkup/mcp-checkup
    maintainer: mcp-checkup contributors
    license: Apache-2.0
    section: devel
    mtime: "{{ .CommitDate }}"
    rpm: {buildhost: mcp-checkup}
    contents:
      - {src: LICENSE, dst: /usr/share/doc/mcp-checkup/copyright, file_info: {mode: 0644}}
      - {src: README.md, dst: /usr/share/doc/mcp-checkup/README.md, file_info: {mode: 0644}}

checksum:
  name_template: checksums.txt
  extra_files: &wheels
    - glob: dist/wheels/*.whl

# Without a tag GoReleaser assumes 0.0.0, and pip would prefer the Python program's 1.0.0.
snapshot:
  version_template: "{{ if lt .Major 2 }}2.0.0{{ else }}{{ incpatch .Version }}{{ end }}-dev.{{ .CommitTimestamp }}"

release:
  github: {owner: mcp-checkup, name: mcp-checkup}
  prerelease: auto
  extra_files: *wheels
