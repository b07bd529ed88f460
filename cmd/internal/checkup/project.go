package checkup

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/console"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup/baseline"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup/trust"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
	"github.com/mcp-checkup/mcp-checkup/engine/textfile"
)

// projectFile is a file of the working directory, read once so that what is trusted is what is used.
type projectFile struct {
	trust.File
	name, flag string
	err        error
}

// findProjectFile returns nil if there is no such file. flag is the one that would name it.
func findProjectFile(name, flag, effect string, read func(string) ([]byte, error)) *projectFile {
	path, _ := filepath.Abs(name)
	info, err := os.Stat(path)
	if err != nil {
		return nil
	}
	file := &projectFile{File: trust.File{Path: path, Actions: []string{effect}, Passive: true}, name: name, flag: flag}
	if info.Mode().IsRegular() {
		file.Content, file.err = read(name)
	} else {
		file.err = fmt.Errorf("%s: this is not a regular file; remove it", name)
	}
	return file
}

func findProjectPins() *projectFile {
	return findProjectFile(baseline.DefaultPath, "--baseline", "says which tool definitions count as reviewed", textfile.ReadJSON)
}

func asTrustFiles(configs []discover.ProjectFile) (files []trust.File) {
	for _, config := range configs {
		files = append(files, trust.File(config))
	}
	return files
}

// decideTrust asks, if it must, about the configs and those of the other files that exist.
func (p *Policy) decideTrust(ctx context.Context, configs []discover.ProjectFile, others ...*projectFile) (err error) {
	files := asTrustFiles(configs)
	for _, other := range others {
		if other != nil {
			files = append(files, other.File)
		}
	}
	var terminal *trust.Terminal
	if !p.options.NeverAsks && !p.options.Sources.NoConnect && console.CanAsk() {
		terminal = &trust.Terminal{In: os.Stdin, Out: os.Stderr}
	}
	if p.trusted, err = trust.Decide(ctx, files, p.options.Trust, terminal); p.trusted.Notice != "" {
		p.out.Show(p.trusted.Notice)
	}
	return err
}

// isTrusted reports whether a file may be used, and tells the user if it is ignored.
func (p *Policy) isTrusted(file *projectFile) bool {
	if file != nil && !slices.Contains(p.trusted.Files, file.Path) {
		p.out.Notice("%s was not read, because this project is not trusted; pass --trust-project or %s %[1]s", file.name, file.flag)
		return false
	}
	return file != nil
}
