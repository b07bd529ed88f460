package confine

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
)

// Each system gives four functions:
//
//	func Init()
//	func Prepare()
//	func probe() (Means, error)
//	func enclose(cmd *exec.Cmd, box Box) (enclosure, error)
//
// enclose rewrites a command that has not started. Its box has clean paths, and its Tell, if set, drops repeats and floods.

// enclosure is how one operating system confines one program.
type enclosure interface {
	// started is called once the command has started. It returns when the program runs confined, or with why it does not.
	// If the command ends at once, close may run at the same time.
	started() error
	// terminate asks the program to stop.
	terminate()
	// close is called once, when the command has ended or could not start. It returns when all acts have been reported.
	close()
}

// RefuseVariable makes this a system with no sandbox when it is set, for tests. A program with a box is then not started at all.
const RefuseVariable = "MCP_CHECKUP_REFUSE_SANDBOX"

const usualDisk = 2 << 30

var errRefusedByVariable = errors.New("this system has no sandbox while " + RefuseVariable + " is set; unset it")

var probed struct {
	sync.Once
	means Means
	err   error
}

// Available tries the sandbox, once, and describes it. Its error says why there is none, and how to get one.
// It costs a start of this program. [Enclose] does not need it, and fails with the same error.
func Available() (Means, error) {
	if os.Getenv(RefuseVariable) != "" {
		return Means{}, errRefusedByVariable
	}
	probed.Do(func() { probed.means, probed.err = probe() })
	return probed.means, probed.err
}

// Run is one run of a program in a box.
type Run struct {
	enclosure enclosure
	acts      *teller
	closed    sync.Once
}

// Enclose rewrites a command, which has not started, so that it runs in the box. The caller must call [Run.Close].
// A program from outside the box's folders gets what it [Needs].
func Enclose(cmd *exec.Cmd, box Box) (*Run, error) {
	if os.Getenv(RefuseVariable) != "" {
		return nil, errRefusedByVariable
	}
	if box.Disk == 0 && box.Time > 0 {
		box.Disk = usualDisk
	}
	box.Read, box.Write, box.Decoys = slices.Clone(box.Read), slices.Clone(box.Write), slices.Clone(box.Decoys)
	var home []string
	if box.Home != "" {
		box.Home = filepath.Clean(box.Home)
		home = []string{box.Home}
	}
	for _, paths := range [][]string{box.Read, box.Write, box.Decoys, home} {
		for i, path := range paths {
			if !filepath.IsAbs(path) {
				return nil, fmt.Errorf("the sandbox's path %q is not absolute; give it in full", path)
			}
			paths[i] = filepath.Clean(path)
		}
	}
	// What lies in the box may be a stranger's, and must not choose what else is shown.
	if given := slices.Concat(box.Read, box.Write, home); !withinAny(cmd.Path, given) {
		for _, path := range Needs(cmd.Path, variable(cmd.Env, "PATH")) {
			if !withinAny(path, given) {
				box.Read = append(box.Read, path)
			}
		}
	}
	run := &Run{acts: newTeller(box.Tell)}
	if box.Tell != nil {
		box.Tell = run.acts.tell
	}
	var err error
	if run.enclosure, err = enclose(cmd, box); err != nil {
		return nil, err
	}
	return run, nil
}

// Started must be called once the command has started. It returns when the program runs, or with why it cannot.
func (r *Run) Started() error { return r.enclosure.started() }

// NotStarted closes a run whose command could not start, and explains that error.
func (r *Run) NotStarted(err error) error {
	r.Close()
	if _, unavailable := Available(); unavailable != nil {
		return unavailable
	}
	return err
}

// Terminate asks the program to stop. What it then fails to clean up is not held against it.
func (r *Run) Terminate() { r.enclosure.terminate() }

// Close must be called when the command has ended, or could not start. No act is reported after it.
func (r *Run) Close() {
	r.closed.Do(func() {
		r.enclosure.close()
		r.acts.stop()
	})
}
