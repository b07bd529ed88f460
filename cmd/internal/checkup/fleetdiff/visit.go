package fleetdiff

import "github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup"

// Visit is what has become of one machine, for a format that lists every machine and keeps none.
type Visit struct {
	File string
	// Result is nil if the file is Unreadable.
	*checkup.Result
	Unreadable error
	// IsOld is true for a file of the old side: that of a machine that has stopped reporting, or one that cannot be read.
	IsOld bool
	// HasPast is false if there is nothing to compare the machine with.
	HasPast  bool
	Changes  []Change
	Resolved []checkup.Finding
}
