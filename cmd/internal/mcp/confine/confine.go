// Package confine runs a program where it can reach only the folders and hosts that are named, using the operating system's own features.
package confine

import (
	"time"

	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// Box says what a confined program may reach beside the system's own programs and libraries. All its paths are absolute.
type Box struct {
	// Read and Write are the files and folders that it sees, under their own paths. Write includes reading.
	Read, Write []string
	// Home is the folder that it gets as its home, and may write in. With "", it gets an empty one that is not kept.
	Home string
	// Hosts are those that it may connect to, as NAME or NAME:PORT. A name may start with "*.".
	Hosts []string

	// Memory, in bytes, and Time are for all its processes together. Zero is no limit.
	Memory int64
	Time   time.Duration
	// Disk is how many bytes it may add to Write and Home. Zero is no limit, or 2 GiB in a box with a Time.
	Disk int64

	// Decoys lists the files below Home whose opening is reported, and the folders whose listing is reported.
	Decoys []string
	// OtherHomes are paths at which it meets the decoys too, such as that of the user's own home.
	OtherHomes []string
	// Tell is called once for each act, from any goroutine, and never after the program was stopped. It may be nil.
	Tell func(sdk.Act)
}

// Means describes the sandbox of this system.
type Means struct {
	Name string
	// Unwatched lists the kinds of act that it stops but cannot see.
	Unwatched []string
}
