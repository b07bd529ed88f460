//go:build unix

package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// A dump with fewer tools would have to repeat them too often to fill a server.
const fewestTools = 10

type dump struct {
	name  string
	Tools []sdk.RawJSON `json:"tools"`
}

func readDumps(folder string) (dumps []dump, err error) {
	files, _ := filepath.Glob(filepath.Join(folder, "*.json"))
	for _, file := range files {
		next := dump{name: filepath.Base(file[:len(file)-len(".json")])}
		data, err := os.ReadFile(file)
		if err = errors.Join(err, jsonio.Decode(data, &next)); err != nil {
			return nil, fmt.Errorf("%s: %w; save it with mcp-checkup dump", file, err)
		}
		if len(next.Tools) >= fewestTools {
			dumps = append(dumps, next)
		}
	}
	if dumps == nil {
		return nil, fmt.Errorf("%q has no dump of %d tools or more; name a folder of them with --dumps", folder, fewestTools)
	}
	return dumps, nil
}

// writeServer gives server n its tools from the dumps in turn, and returns the command that serves them.
// A tool that was used before gets a new name.
func (b *bench) writeServer(folder string, n, count int) ([]string, error) {
	source := b.dumps[n%len(b.dumps)]
	tools := make([]sdk.RawJSON, count)
	for i := range tools {
		position := n/len(b.dumps)*count + i
		tools[i] = source.Tools[position%len(source.Tools)]
		if round, name := position/len(source.Tools), jsonio.ObjectOf(tools[i])["name"]; round > 0 && len(name) > 2 {
			tools[i] = bytes.Replace(tools[i], name, fmt.Appendf(nil, `%s_%d"`, name[:len(name)-1], round), 1)
		}
	}
	path := filepath.Join(folder, fmt.Sprintf("%s-%d.json", source.name, n))
	return []string{b.replay, "replay", path}, write(path, jsonio.Encode(dump{Tools: tools}))
}

// writeHome returns a home folder in which a client has these servers.
func (b *bench) writeHome(tools, servers int) (string, error) {
	return b.writeHomeAt(filepath.Join(b.folder, fmt.Sprint(tools)), tools, servers)
}

func (b *bench) writeHomeAt(home string, tools, servers int) (string, error) {
	entries := map[string]any{}
	for n := range servers {
		line, err := b.writeServer(filepath.Join(home, "servers"), n, tools*(n+1)/servers-tools*n/servers)
		if err != nil {
			return "", err
		}
		entries[fmt.Sprint("server-", n)] = map[string]any{"command": line[0], "args": line[1:]}
	}
	return home, write(filepath.Join(home, ".cursor", "mcp.json"), jsonio.Encode(map[string]any{"mcpServers": entries}))
}

func write(path string, data []byte) error {
	return errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, data, 0o600))
}
