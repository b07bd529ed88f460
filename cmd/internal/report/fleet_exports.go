package report

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/console"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/store"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup/fleetdiff"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/report/formats"
)

// fleetExports are the formats that need more of each inventory than the sum keeps.
type fleetExports struct {
	streams []csvStream
	// bom is nil unless it is asked for.
	bom *formats.BOM
}

// csvStream writes rows as they come. At its end, the file is kept only if nothing has gone wrong.
type csvStream struct {
	*formats.CSV
	end func(views Views, cause error) error
}

func (r *Output) writes(format string) bool {
	return slices.ContainsFunc(r.destinations, func(to destination) bool { return to.format == format })
}

// takeExports takes over the destinations of CSV.
func (r *Output) takeExports(out *console.Console) *fleetExports {
	exports := &fleetExports{}
	if r.writes("cyclonedx") {
		exports.bom = formats.NewBOM()
	}
	r.destinations = slices.DeleteFunc(r.destinations, func(to destination) bool {
		if to.format == "csv" {
			exports.streams = append(exports.streams, to.streamCSV(out))
		}
		return to.format == "csv"
	})
	return exports
}

func (to destination) streamCSV(out *console.Console) csvStream {
	if to.file == "" {
		table := formats.NewCSV(os.Stdout)
		return csvStream{table, func(Views, error) error { return console.CannotPrint(table.Err()) }}
	}
	reader, writer := io.Pipe()
	done := make(chan error, 1)
	go func() {
		err := store.WriteAll(store.File{Path: to.file, Mode: 0o644, Stream: func(draft io.Writer) error {
			_, err := io.Copy(draft, reader)
			return err
		}})
		reader.CloseWithError(err)
		done <- err
	}()
	return csvStream{formats.NewCSV(writer), func(views Views, cause error) error {
		cause = cmp.Or(cause, to.checkIsFree(views))
		writer.CloseWithError(cause)
		err := cmp.Or(cause, <-done)
		if err == nil {
			out.Notice("%s written to %s", to.format, to.file)
		}
		return err
	}}
}

func (e *fleetExports) add(file string, r *checkup.Result) {
	if e.streams == nil && e.bom == nil {
		return
	}
	member := formats.Member(r)
	for _, stream := range e.streams {
		stream.Add(file, member)
	}
	if e.bom != nil {
		e.bom.Add(file, member)
	}
}

func (e *fleetExports) addUnreadable(file string, cause error) {
	for _, stream := range e.streams {
		stream.AddUnreadable(file, cause)
	}
	if e.bom != nil {
		e.bom.AddUnreadable(cause)
	}
}

// addVisit gives the CSV what has changed on a machine, and the bill of materials all that the new side has.
func (e *fleetExports) addVisit(visit fleetdiff.Visit) {
	switch {
	case e.streams == nil && e.bom == nil:
	case visit.IsOld:
		for _, stream := range e.streams {
			if visit.Unreadable != nil {
				stream.AddUnreadable(visit.File, visit.Unreadable)
			} else {
				stream.AddSilent(visit.File, visit.Inventory)
			}
		}
	case visit.Unreadable != nil:
		e.addUnreadable(visit.File, visit.Unreadable)
	default:
		member, changes := formats.Member(visit.Result), changesOf(visit)
		for _, stream := range e.streams {
			stream.AddChanges(visit.File, member, changes, visit.Resolved)
		}
		if e.bom != nil {
			e.bom.Add(visit.File, member)
		}
	}
}

func changesOf(visit fleetdiff.Visit) (changes []formats.MachineChange) {
	for _, c := range visit.Changes {
		change := formats.MachineChange{Status: c.Change, Summary: whatChanged(&c)}
		switch c.Kind {
		case fleetdiff.Server:
			change.Server = c.Name
		case fleetdiff.Package:
			change.Package = c.Name
		default:
			change.Artifact, change.ArtifactKind = c.Name, c.Kind
		}
		changes = append(changes, change)
	}
	slices.SortFunc(changes, func(a, b formats.MachineChange) int { return cmp.Compare(fmt.Sprint(a), fmt.Sprint(b)) })
	if !visit.HasPast {
		changes = slices.Insert(changes, 0, formats.MachineChange{Status: "new_machine"})
	}
	return changes
}

// end finishes the exports. cause is why the fleet was not judged to its end, or nil. It returns what could not be written.
func (e *fleetExports) end(views Views, cause error) (failures error) {
	for _, stream := range e.streams {
		failures = errors.Join(failures, stream.end(views, cause))
	}
	return failures
}
