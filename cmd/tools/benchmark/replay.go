//go:build unix

package main

import (
	"bufio"
	"fmt"
	"os"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
)

// replay is an MCP server on stdio that does next to no work. The file holds its list of tools, on one line.
func replay(file string) error {
	tools, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		request := jsonio.ObjectOf(lines.Bytes())
		if request["id"] == nil {
			continue
		}
		outcome := `"error":{"code":-32601,"message":"Method not found"}`
		switch request.Text("method") {
		case "initialize":
			outcome = `"result":{"protocolVersion":"2025-06-18","capabilities":{"tools":{}},"serverInfo":{"name":"replay","version":"1"}}`
		case "tools/list":
			outcome = `"result":` + string(tools)
		case "tools/call":
			outcome = `"result":{"content":[{"type":"text","text":"It is done."}]}`
		}
		if _, err := fmt.Printf(`{"jsonrpc":"2.0","id":%s,%s}`+"\n", request["id"], outcome); err != nil {
			return err
		}
	}
	return nil
}
