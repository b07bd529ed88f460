package report

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/console"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/report/formats"
)

// destination is a format, and its file or "" for stdout.
type destination struct{ format, file string }

// The formats that every report has.
const (
	Table = "table"
	JSON  = "json"
)

// Output says which formats of a report are written, and where each goes.
type Output struct {
	JSON, Verbose, Quiet    bool
	Offered, Formats, Files []string
	// destinations holds the destinations that a flag names in full. After Resolve, it holds all of them.
	destinations []destination
}

// StyleOfStdout returns how a report is drawn there.
func StyleOfStdout(verbose bool) Style { return Style{Color: console.WantsColor(), Verbose: verbose} }

// AddFormat takes FORMAT or FORMAT=FILE.
func (r *Output) AddFormat(text string) error {
	switch format, file, hasFile := strings.Cut(text, "="); {
	case !slices.Contains(r.Offered, format):
		return fmt.Errorf("use one of %s", strings.Join(r.Offered, ", "))
	case !hasFile:
		r.Formats = append(r.Formats, format)
	case file == "":
		return errors.New("name a file")
	default:
		r.destinations = append(r.destinations, destination{format, file})
	}
	return nil
}

// FormatOf goes by a file's ending, and is "" for an unknown one.
func FormatOf(file string) string {
	hasEnding := func(ending string) bool { return strings.HasSuffix(strings.ToLower(file), ending) }
	for _, format := range formats.Formats {
		if slices.ContainsFunc(format.Endings, hasEnding) {
			return format.Name
		}
	}
	return map[string]string{".json": JSON, ".txt": Table}[strings.ToLower(filepath.Ext(file))]
}

// Resolve pairs each --output with a format. Call it before the work, so that a mistake wastes no time.
func (r *Output) Resolve(out *console.Console) error {
	formats := slices.Clone(r.Formats)
	if r.JSON && (formats == nil || r.Files != nil && len(formats) < len(r.Files)) {
		formats = append(formats, JSON)
	}
	wantsTable := formats == nil
	var unpaired []string
	for _, file := range r.Files {
		if i := slices.Index(formats, FormatOf(file)); i >= 0 {
			r.destinations, formats = append(r.destinations, destination{formats[i], file}), slices.Delete(formats, i, i+1)
		} else {
			unpaired = append(unpaired, file)
		}
	}
	if len(unpaired) == len(formats) {
		for i, file := range unpaired {
			r.destinations = append(r.destinations, destination{formats[i], file})
		}
		formats, unpaired = nil, nil
	}
	for _, file := range unpaired {
		if !slices.Contains(r.Offered, FormatOf(file)) {
			return fmt.Errorf("the ending of %s does not tell its format; "+
				"write --format FORMAT=%[1]s, with one of %s", file, strings.Join(r.Offered, ", "))
		}
		r.destinations = append(r.destinations, destination{FormatOf(file), file})
	}
	if wantsTable {
		formats = []string{Table}
	}
	// The last one wins, as in the Python program.
	if formats = slices.Compact(formats); len(formats) > 1 {
		out.Notice("warning: only %s is printed; give the other formats a file, as in --format %s=FILE",
			formats[len(formats)-1], formats[0])
	}
	if len(formats) > 0 && !r.Quiet {
		r.destinations = append(r.destinations, destination{format: formats[len(formats)-1]})
	}
	return r.CheckFiles(nil)
}

// CheckFiles fails if an output would collide with another file. others holds what else the command writes, by absolute path.
func (r *Output) CheckFiles(others map[string]string) error {
	taken := map[string]string{}
	maps.Copy(taken, others)
	for i, to := range r.destinations {
		if to.file == "-" {
			r.destinations[i].file, to.file = "", ""
		}
		path, _ := filepath.Abs(to.file)
		if other := taken[path]; other != "" && to.file == "" {
			return fmt.Errorf("both %s and %s would go to stdout; give one of them a file", other, to.format)
		} else if other != "" {
			return fmt.Errorf("both %s and %s would go to %s; give each a file of its own", other, to.format, to.file)
		}
		taken[path] = to.format
	}
	return nil
}

// OnlyPrinted returns the format that was named last, for a result that has no other destination than stdout.
func (r *Output) OnlyPrinted() (format string, isOnlyPrinted bool) {
	if len(r.Formats) > 0 {
		format = r.Formats[len(r.Formats)-1]
	}
	return format, len(r.Files)+len(r.destinations) == 0
}

func (r *Output) prints(format string) bool {
	return slices.Contains(r.destinations, destination{format: format})
}
