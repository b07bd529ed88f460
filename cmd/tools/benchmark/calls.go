//go:build unix

package main

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
)

const (
	rounds       = 10
	callsInRound = 200
)

// gatewayFile has every guard and the audit on, as both gateways have by default, and rate limits that are not reached.
const gatewayFile = `[spine]
audit_db = %q
[[servers]]
name = "replay"
command = %q
args = ["replay", %q]
[security]
allowed_commands = [%q]
global_rate_limit = 1_000_000
per_tool_rate_limit = 1_000_000
`

const (
	oneTool = `{"tools":[{"name":"note","description":"Keeps a note.",` +
		`"inputSchema":{"type":"object","properties":{"text":{"type":"string"}}}}]}`
	greeting = `{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"benchmark","version":"1"}}`
)

// calls times what a proxy and a gateway add to a small call.
func (b *bench) calls() error {
	server := []string{b.replay, "replay", filepath.Join(b.folder, "one.json")}
	err := write(server[2], []byte(oneTool))
	gateway := func(name string) string {
		path := filepath.Join(b.folder, name+".toml")
		text := fmt.Appendf(nil, gatewayFile, filepath.Join(b.folder, name+".db"), server[0], server[2], filepath.Base(server[0]))
		err = errors.Join(err, write(path, text))
		return path
	}
	with := func(program []string, args ...string) []string {
		if len(program) == 0 {
			return nil
		}
		return slices.Concat(program, args)
	}
	wrap := []string{"serve", "--wrap", strings.Join(server, " ")}
	peerGateway, ourGateway := with(b.peerGateway, "serve", "-c", gateway("peer")), with(b.ours, "serve", "--gateway", gateway("ours"))
	if err == nil {
		err = b.compareCalls("proxy, added to a call", server, with(b.peer, wrap...), with(b.ours, wrap...))
	}
	if err == nil {
		err = b.compareCalls("gateway, added to a call", server, peerGateway, ourGateway)
	}
	return err
}

// compareCalls takes the server alone, the peer, which may be nil, and ours.
func (b *bench) compareCalls(work string, lines ...[]string) error {
	if !b.only.MatchString(work) {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), 2*b.patience)
	defer cancel()
	clients := make([]*client, len(lines))
	for i, line := range lines {
		if line == nil {
			continue
		}
		cmd := b.command(ctx, b.folder, line)
		stdin, _ := cmd.StdinPipe()
		stdout, _ := cmd.StdoutPipe()
		if err := cmd.Start(); err != nil {
			return err
		}
		defer func() { _, _ = stdin.Close(), cmd.Wait() }()
		clients[i] = &client{line: line, out: stdin, in: bufio.NewReader(stdout)}
		if err := clients[i].greet(); err != nil {
			return err
		}
	}
	runs := make([][]timing, len(lines))
	for round := range rounds * len(lines) {
		for i := round % len(lines); clients[i] != nil && len(runs[i]) < (round/len(lines)+1)*callsInRound; {
			start := time.Now()
			if err := clients[i].request("tools/call", `{"name":"note","arguments":{"text":"Buy some milk."}}`, "It is done."); err != nil {
				return err
			}
			runs[i] = append(runs[i], timing{time: time.Since(start)})
		}
	}
	added := func(i int) timing { return timing{time: max(0, median(runs[i]).time-median(runs[0]).time)} }
	printRow(work, added(1), added(2))
	return nil
}

type client struct {
	line []string
	out  io.Writer
	in   *bufio.Reader
	id   int
}

func (c *client) initialize() error {
	if err := c.request("initialize", greeting, "serverInfo"); err != nil {
		return err
	}
	fmt.Fprintln(c.out, `{"jsonrpc":"2.0","method":"notifications/initialized"}`)
	return nil
}

func (c *client) greet() error {
	if err := c.initialize(); err != nil {
		return err
	}
	time.Sleep(time.Second) // a gateway starts its servers meanwhile
	return c.request("tools/list", `{}`, "note")
}

// request fails unless the reply has the wanted text.
func (c *client) request(method, params, wanted string) error {
	c.id++
	fmt.Fprintf(c.out, `{"jsonrpc":"2.0","id":%d,"method":%q,"params":%s}`+"\n", c.id, method, params)
	for {
		line, err := c.in.ReadBytes('\n')
		switch {
		case err == nil && string(jsonio.ObjectOf(line)["id"]) != strconv.Itoa(c.id):
		case !bytes.Contains(line, []byte(wanted)):
			return fmt.Errorf("%s answers %s with %.500q", strings.Join(c.line, " "), method, line)
		default:
			return nil
		}
	}
}
