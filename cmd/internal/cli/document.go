package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/inert"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/store"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/version"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/report"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/report/formats"
)

// document is a command's result. Only the forms that are asked for are made.
type document struct {
	command string
	text    func(report.Style) string
	json    func() any
	shared  func() *formats.Report
	// inputs are the files that it was made from.
	inputs []string
	// mode is that of a new file, if others are not to read it.
	mode fs.FileMode
	// fault and gates say why the command will not exit with 0.
	fault error
	gates []gateFailure
}

// write goes on after a destination has failed, so that the others are not lost.
func (r *reportFlags) write(console *console, d document) error {
	return errors.Join(r.writeOwn(console, d), r.writeShared(console, d))
}

// writeOwn writes the table and the JSON.
func (r *reportFlags) writeOwn(console *console, d document) (failures error) {
	for _, to := range r.destinations {
		switch {
		case to == destination{format: formatTable}:
			failures = errors.Join(failures, console.print(d.text(console.style(r.verbose))))
		case to == destination{format: formatJSON}:
			failures = errors.Join(failures, console.printJSON(d.json()))
		case to.format == formatTable:
			failures = errors.Join(failures, to.deliver(console, []byte(d.text(report.Style{Verbose: r.verbose})), d))
		case to.format == formatJSON:
			content, err := inert.JSON(d.json())
			if err == nil {
				err = to.deliver(console, content, d)
			}
			failures = errors.Join(failures, err)
		}
	}
	return failures
}

// writeShared writes the other formats, which also tell of the gates.
func (r *reportFlags) writeShared(console *console, d document) (failures error) {
	shared := sync.OnceValue(func() *formats.Report {
		shared := d.shared()
		shared.Command, shared.Version, shared.Verbose = d.command, version.String(), r.verbose
		if d.fault != nil {
			shared.Fault = d.fault.Error()
		}
		for _, gate := range d.gates {
			shared.Gates = append(shared.Gates, gate.message)
		}
		return shared
	})
	for _, to := range r.destinations {
		if i := slices.IndexFunc(formats.Formats, func(format formats.Format) bool { return format.Name == to.format }); i >= 0 {
			content, err := formats.Formats[i].Write(shared())
			if err == nil {
				err = to.deliver(console, content, d)
			}
			failures = errors.Join(failures, err)
		}
	}
	return failures
}

// sourceEndings are those of the files that are read from a folder, or that other files name.
var sourceEndings = []string{".rego", ".wasm", ".py", ".toml", ".yaml", ".yml", ".env"}

func (to destination) deliver(console *console, content []byte, d document) error {
	if to.file == "" {
		return console.print(string(content))
	}
	if store.IsSame(to.file, d.inputs...) {
		return fmt.Errorf("cannot write %s: the report is made from it; name another file", to.file)
	}
	if _, err := os.Stat(to.file); err == nil && slices.Contains(sourceEndings, strings.ToLower(filepath.Ext(to.file))) {
		return fmt.Errorf("cannot write %s: it is there, and is no report; name another file", to.file)
	}
	if err := store.Write(to.file, content, cmp.Or(d.mode, 0o644)); err != nil {
		return err
	}
	console.notice("%s written to %s", to.format, to.file)
	return nil
}
