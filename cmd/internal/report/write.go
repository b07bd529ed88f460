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

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/advice"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/console"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/inert"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lists"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/store"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/report/formats"
	"github.com/mcp-checkup/mcp-checkup/engine"
)

// Views makes the forms of a command's result, each only if it is asked for.
type Views struct {
	JSON     func() any
	Document func() *formats.Document
	// Screen, if set, is the table without --verbose. It is told what could not be written before it.
	Screen func(style Style, isPrinted bool, failures error) string
	// Inputs are the files that it was made from, beside those of the Packs.
	Inputs []string
	Packs  []engine.Pack
	// Mode is that of a new file, if others are not to read it.
	Mode fs.FileMode
}

// Write goes on after a destination has failed, so that the others are not lost.
func (r *Output) Write(out *console.Console, views Views) (failures error) {
	document := sync.OnceValue(views.Document)
	shared := sync.OnceValue(func() *formats.Shared { return document().Shared(r.Verbose) })
	// What is printed comes last, below the notices on the files.
	files := lists.Filter(r.destinations, func(to destination) bool { return to.file != "" })
	for _, to := range append(files, lists.Filter(r.destinations, func(to destination) bool { return to.file == "" })...) {
		var content []byte
		var err error
		switch i := slices.IndexFunc(formats.Formats, func(format formats.Format) bool { return format.Name == to.format }); {
		case i >= 0:
			content, err = formats.Formats[i].Write(shared())
		case to.format == Table && views.Screen != nil && !r.Verbose:
			content = []byte(views.Screen(Style{Color: to.file == "" && console.WantsColor()}, to.file == "", failures))
		case to.format == Table:
			content = []byte(document().Text(Style{Color: to.file == "" && console.WantsColor(), Verbose: r.Verbose}))
		case to.file == "":
			failures = errors.Join(failures, out.PrintJSON(views.JSON())) // without a copy, as it may be large
			continue
		default:
			content, err = inert.JSON(views.JSON())
		}
		if err == nil {
			err = to.deliver(out, content, views)
		}
		failures = errors.Join(failures, err)
	}
	return failures
}

// sourceEndings are those of the files that are read from a folder, or that other files name.
var sourceEndings = []string{".rego", ".wasm", ".py", ".toml", ".yaml", ".yml", ".env"}

// isTableOfPack is true for a CSV file that is in a pack's folder already, since a pack reads those as its data.
func isTableOfPack(file string, packs []engine.Pack) bool {
	if _, err := os.Stat(file); err != nil || FormatOf(file) != "csv" {
		return false
	}
	for path, _ := filepath.Abs(file); path != filepath.Dir(path); path = filepath.Dir(path) {
		if slices.ContainsFunc(packs, func(pack engine.Pack) bool { return store.IsSame(path, pack.Path) }) {
			return true
		}
	}
	return false
}

func (to destination) checkIsFree(views Views) error {
	if store.IsSame(to.file, views.Inputs...) || isTableOfPack(to.file, views.Packs) {
		return fmt.Errorf("cannot write %s: the report is made from it; name another file", to.file)
	}
	if _, err := os.Stat(to.file); err == nil && slices.Contains(sourceEndings, strings.ToLower(filepath.Ext(to.file))) {
		return fmt.Errorf("cannot write %s: it is there, and is no report; name another file", to.file)
	}
	return nil
}

func (to destination) deliver(out *console.Console, content []byte, views Views) error {
	if to.file == "" {
		return out.Print(string(content))
	}
	if err := to.checkIsFree(views); err != nil {
		return err
	}
	if err := store.Write(to.file, content, cmp.Or(views.Mode, 0o644)); err != nil {
		return err
	}
	out.Notice("%s written to %s", to.format, to.file)
	return nil
}

// isWatched is true if the short report and stderr go to a terminal, and so share one screen.
func (r *Output) isWatched() bool {
	return r.prints(Table) && !r.Verbose && console.IsTerminal(os.Stdout) && console.IsTerminal(os.Stderr)
}

// SaveRoom comes before a scan, so that its notices leave most of the screen to its report.
func (r *Output) SaveRoom(out *console.Console) {
	if r.isWatched() {
		out.RationNotices(noticeRows)
	}
}

// WriteScan writes the report of a scan, whose gates are applied, and says on stderr what a reader of it would miss.
func (r *Output) WriteScan(out *console.Console, result *checkup.Result, actions []advice.Action) error {
	views, isWatched := Scan(result, actions), r.isWatched()
	views.Screen = func(style Style, isPrinted bool, failures error) string {
		if isEmpty(result) && (!isWatched || !isPrinted) {
			return ""
		}
		told := 0
		if isPrinted {
			told = rowsOnStderr(out, result, isWatched, failures)
		}
		return firstScreen(result, actions, style, screenRows-told, isWatched && isPrinted)
	}
	err, showsTable := r.Write(out, views), !isEmpty(result) && r.prints(Table)
	if out.RationNotices(0); isWatched && !errors.Is(err, console.ErrCannotPrint) {
		for i := range result.Verdict.Failures {
			result.Verdict.Failures[i].IsShown = true
		}
		return err
	}
	// Someone who is looking at the table needs none of it twice.
	isSeen := showsTable && console.IsTerminal(os.Stdout)
	for i := 0; !isSeen && i < len(result.Drift); i++ {
		out.Show("baseline: " + result.Drift[i].Summary)
	}
	if !showsTable && !r.Quiet {
		WarnOfWaivers(out, result)
	}
	if !isSeen || foundNothing(result) {
		NoteWhatIsMissing(out, result)
	}
	for _, note := range result.GateNotes() {
		out.Show(note)
	}
	return err
}

// rowsOnStderr counts the rows that are or will be printed on stderr. In a log, the reasons appear twice and are not limited.
func rowsOnStderr(out *console.Console, result *checkup.Result, isWatched bool, failures error) int {
	rows, later := out.NoticeRows(), []string(nil)
	if failures != nil {
		later = append(later, failures.Error())
	}
	if !isWatched {
		later = slices.Concat(later, result.Verdict.Reasons(), result.GateNotes())
	}
	for _, text := range later {
		rows += console.Rows("error: " + text)
	}
	return min(rows, screenRows/2)
}

// WarnOfWaivers names the waivers that set nothing aside.
func WarnOfWaivers(out *console.Console, result *checkup.Result) {
	out.Warn(waiverNotes(result.Policy)...)
}

const (
	nothingFound = "No MCP servers found. Looked in:"
	nameOneHint  = "Name a config with --config FILE, or weigh one server: mcp-checkup weigh 'COMMAND or URL'"
)

// NoteWhatIsMissing names the configs that were not read, and where servers were sought if nothing was found.
func NoteWhatIsMissing(out *console.Console, result *checkup.Result) {
	for _, config := range result.Inventory.ConfigErrors {
		out.Show("config not read: " + config.Error)
	}
	if !foundNothing(result) {
		return
	}
	out.Show(nothingFound)
	for _, path := range result.Searched {
		out.Show("  " + path)
	}
	for _, skipped := range result.Skipped {
		out.Show(skippedText(skipped))
	}
	out.Show(nameOneHint)
}
