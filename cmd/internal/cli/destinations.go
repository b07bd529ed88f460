package cli

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/report/formats"
)

const formatBadge = "badge"

// destination is a format, and its file or "" for stdout.
type destination struct{ format, file string }

// reportFlags choose the formats of a report, and where each goes.
type reportFlags struct {
	json, verbose, quiet bool

	offered, formats, files []string
	// destinations holds those that a flag names in full, and after resolve all.
	destinations []destination
}

// add offers every format.
func (r *reportFlags) add(command *cobra.Command, verboseUsage string) {
	command.Flags().BoolVar(&r.verbose, "verbose", false, verboseUsage)
	command.Flags().Var(&flagValue{kind: "FILE", set: func(file string) error { return r.addFormat(formatBadge + "=" + file) }},
		formatBadge, "also write a badge for shields.io's endpoint")
	var all []string
	for _, format := range formats.Formats {
		all = append(all, format.Name)
	}
	r.addFormats(command, all...)
}

// addFormats offers a table, JSON and these.
func (r *reportFlags) addFormats(command *cobra.Command, more ...string) {
	flags := command.Flags()
	r.offered = append([]string{formatTable, formatJSON}, more...)
	flags.Var(&flagValue{kind: "FORMAT", set: r.addFormat}, "format", strings.Join(r.offered, ", ")+"; FORMAT=FILE writes it there (repeats)")
	complete(command, "format", func() []string { return r.offered })
	flags.VarP(&flagValue{kind: "FILE", set: func(file string) error {
		r.files = append(r.files, file)
		return filePath(&file).Set(file)
	}}, "output", "o", "write the report there, in --format or else by the file's ending (repeats)")
	flags.BoolVar(&r.json, "json", false, "the same as --format json")
	group(command, "Output")
}

func (r *reportFlags) addFormat(text string) error {
	switch format, file, hasFile := strings.Cut(text, "="); {
	case !slices.Contains(r.offered, format):
		return fmt.Errorf("use one of %s", strings.Join(r.offered, ", "))
	case !hasFile:
		r.formats = append(r.formats, format)
	case file == "":
		return errors.New("name a file")
	default:
		r.destinations = append(r.destinations, destination{format, file})
	}
	return nil
}

// formatOf goes by a file's ending, and is "" for an unknown one.
func formatOf(file string) string {
	hasEnding := func(ending string) bool { return strings.HasSuffix(strings.ToLower(file), ending) }
	for _, format := range formats.Formats {
		if slices.ContainsFunc(format.Endings, hasEnding) {
			return format.Name
		}
	}
	return map[string]string{".json": formatJSON, ".txt": formatTable}[strings.ToLower(filepath.Ext(file))]
}

// resolve pairs each --output with a format. It comes before the work, so that a slip costs none.
func (r *reportFlags) resolve(console *console) error {
	formats := slices.Clone(r.formats)
	if r.json && (formats == nil || r.files != nil && len(formats) < len(r.files)) {
		formats = append(formats, formatJSON)
	}
	wantsTable := formats == nil
	var unpaired []string
	for _, file := range r.files {
		if i := slices.Index(formats, formatOf(file)); i >= 0 {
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
		if !slices.Contains(r.offered, formatOf(file)) {
			return fmt.Errorf("the ending of %s does not tell its format; write --format FORMAT=%[1]s, with one of %s", file, strings.Join(r.offered, ", "))
		}
		r.destinations = append(r.destinations, destination{formatOf(file), file})
	}
	if wantsTable {
		formats = []string{formatTable}
	}
	// The last one wins, as in the Python program.
	if formats = slices.Compact(formats); len(formats) > 1 {
		console.notice("warning: only %s is printed; give the other formats a file, as in --format %s=FILE", formats[len(formats)-1], formats[0])
	}
	if len(formats) > 0 && !r.quiet {
		r.destinations = append(r.destinations, destination{format: formats[len(formats)-1]})
	}
	return r.checkFiles(nil)
}

// checkFiles takes what else the command writes, by its absolute path.
func (r *reportFlags) checkFiles(others map[string]string) error {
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

func (r *reportFlags) prints(format string) bool {
	return slices.Contains(r.destinations, destination{format: format})
}
