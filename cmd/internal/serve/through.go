package serve

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/guard"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/gatewayfile"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/serve/gateway"
	"github.com/mcp-checkup/mcp-checkup/engine/textfile"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// Parser reads the arguments of an entry that runs this program. It returns nil unless they are those of serve.
type Parser func(args []string) *Options

// SeeThrough is a [checkup.Options.SeeThrough].
func (parse Parser) SeeThrough(entry *discover.Server) (behind []checkup.Behind, err error) {
	skipped, isOurs := entry.ArgsOfLauncher()
	if skipped < 0 || entry.Launch.Sandbox != nil { // those behind it would be started outside its sandbox
		return nil, nil
	}
	options := parse(entry.Launch.Args[skipped:])
	if options == nil || options.Listen != "" {
		return nil, nil
	}
	if !isOurs {
		entry.Warnings = append(entry.Warnings, "it seems to run mcp-checkup serve, but may run anything, so it is measured whole; "+
			"name the installed program as its command")
		entry = new(*entry)
	}
	if options.Gateway != "" {
		behind, err = behindGateway(entry, options.Gateway)
	} else {
		behind = behindProxy(entry, options, parse(entry.Config.Args[min(skipped, len(entry.Config.Args)):]))
	}
	for i := range behind {
		behind[i].IsOnlyClaimed = !isOurs
	}
	if !isOurs {
		return behind, nil // the file may be where only the launcher sees it, as in a container
	}
	return behind, err
}

// behindProxy makes the entry stand for the server behind it. written is the command line before its variables were expanded.
func behindProxy(entry *discover.Server, options, written *Options) []checkup.Behind {
	// A variable that the entry does not set may be set for its client.
	inner, err := options.Wrapped.Server(func(name string) (string, bool) { return *cmp.Or(entry.Launch.Env[name], new("")), true })
	if err != nil {
		return nil
	}
	shown, err := cmp.Or(written, &Options{}).Wrapped.Server(func(string) (string, bool) { return "", true })
	if err != nil || (shown.Launch.URL == "") != (inner.Launch.URL == "") { // a variable stands for the address
		shown = &discover.Server{Launch: discover.Launch{URL: entry.Config.Args[len(entry.Config.Args)-1]}}
	}
	entry.Unwrap(inner.Launch, shown.Launch)
	shape := options.Shape
	if shape.Added = options.OnDemand.Tools(); shape.Added != nil {
		shape.Abridges = func(tool sdk.RawJSON) sdk.RawJSON {
			return options.OnDemand.Abridge(tool, jsonio.ObjectOf(tool).Text("name"))
		}
	}
	return []checkup.Behind{{Server: entry, Shape: shape}}
}

func behindGateway(entry *discover.Server, path string) (behind []checkup.Behind, err error) {
	// Merely looking at a network path would log in to its host.
	if entry.Untrusted && strings.HasPrefix(filepath.ToSlash(path), "//") {
		return nil, nil
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(entry.Launch.Dir, path)
	}
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() { // a pipe would block for good
		return nil, &textfile.Error{Path: path, Err: errors.New("this is not a regular file; replace it with one")}
	}
	file, err := guard.ReadFile(path, entry.LookUp)
	if err != nil {
		return nil, err
	}
	behind = serversOf(file)
	for i, inner := range behind {
		entry.Adopt(inner.Server, i == 0)
	}
	return behind, nil
}

func serversOf(file *gatewayfile.File) (behind []checkup.Behind) {
	for i, server := range slices.Concat(file.Servers, file.Off) {
		shape := gateway.ShapeOf(file, server)
		behind = append(behind, checkup.Behind{Server: server.Resolved, Shape: shape, File: file, IsOff: i >= len(file.Servers)})
	}
	return behind
}
