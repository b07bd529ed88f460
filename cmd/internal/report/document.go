package report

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

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/console"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/inert"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/store"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/version"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/report/formats"
)

// Document is a command's result. Only the forms that are asked for are made.
type Document struct {
	Command string
	Text    func(Style) string
	JSON    func() any
	Shared  func() *formats.Report
	// Inputs are the files that it was made from.
	Inputs []string
	// Mode is that of a new file, if others are not to read it.
	Mode    fs.FileMode
	Verdict checkup.Verdict
}

// Write goes on after a destination has failed, so that the others are not lost.
func (r *Output) Write(out *console.Console, d Document) error {
	return errors.Join(r.writeOwn(out, d), r.WriteShared(out, d))
}

// writeOwn writes the table and the JSON.
func (r *Output) writeOwn(out *console.Console, d Document) (failures error) {
	for _, to := range r.destinations {
		switch {
		case to == destination{format: Table}:
			failures = errors.Join(failures, out.Print(d.Text(StyleOfStdout(r.Verbose))))
		case to == destination{format: JSON}:
			failures = errors.Join(failures, out.PrintJSON(d.JSON()))
		case to.format == Table:
			failures = errors.Join(failures, to.deliver(out, []byte(d.Text(Style{Verbose: r.Verbose})), d))
		case to.format == JSON:
			content, err := inert.JSON(d.JSON())
			if err == nil {
				err = to.deliver(out, content, d)
			}
			failures = errors.Join(failures, err)
		}
	}
	return failures
}

// WriteShared writes the other formats, which also tell of the gates.
func (r *Output) WriteShared(out *console.Console, d Document) (failures error) {
	shared := sync.OnceValue(func() *formats.Report {
		shared := d.Shared()
		shared.Command, shared.Version, shared.Verbose = d.Command, version.String(), r.Verbose
		for _, failure := range d.Verdict.Failures {
			if failure.Code == checkup.Unchecked && shared.Fault == "" {
				shared.Fault = failure.Message
			} else {
				shared.Gates = append(shared.Gates, failure.Message)
			}
		}
		return shared
	})
	for _, to := range r.destinations {
		if i := slices.IndexFunc(formats.Formats, func(format formats.Format) bool { return format.Name == to.format }); i >= 0 {
			content, err := formats.Formats[i].Write(shared())
			if err == nil {
				err = to.deliver(out, content, d)
			}
			failures = errors.Join(failures, err)
		}
	}
	return failures
}

// sourceEndings are those of the files that are read from a folder, or that other files name.
var sourceEndings = []string{".rego", ".wasm", ".py", ".toml", ".yaml", ".yml", ".env"}

func (to destination) deliver(out *console.Console, content []byte, d Document) error {
	if to.file == "" {
		return out.Print(string(content))
	}
	if store.IsSame(to.file, d.Inputs...) {
		return fmt.Errorf("cannot write %s: the report is made from it; name another file", to.file)
	}
	if _, err := os.Stat(to.file); err == nil && slices.Contains(sourceEndings, strings.ToLower(filepath.Ext(to.file))) {
		return fmt.Errorf("cannot write %s: it is there, and is no report; name another file", to.file)
	}
	if err := store.Write(to.file, content, cmp.Or(d.Mode, 0o644)); err != nil {
		return err
	}
	out.Notice("%s written to %s", to.format, to.file)
	return nil
}
