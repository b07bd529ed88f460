package journal

import (
	"context"
	"io"
	"os"
)

const (
	recoverArgument = "__recover"
	folderVariable  = "JOURNAL"
)

// program is "" unless Init has run.
var program string

// Init must be called at the start of main. In a process that was started to end another's step, it does not return.
func Init() {
	folder := os.Getenv(folderVariable)
	if len(os.Args) != 2 || os.Args[1] != recoverArgument || folder == "" {
		program, _ = os.Executable()
		return
	}
	_, _ = io.Copy(io.Discard, os.Stdin)
	if _, err := recoverIn(context.Background(), folder); err != nil {
		os.Exit(1) // the next run meets the same error, and has someone to tell
	}
	os.Exit(0)
}

// watch starts a process that runs the recovery when its input closes, which happens however this process dies.
// If none can start, the next run recovers.
func watch(folder string) (dismiss func()) {
	if program == "" {
		return func() {}
	}
	input, lifeline, err := os.Pipe()
	if err != nil {
		return func() {}
	}
	defer input.Close()
	for _, watcher := range watchers() {
		watcher.Stdin, watcher.Env = input, []string{"PROGRAM=" + program, folderVariable + "=" + folder}
		if watcher.Start() == nil {
			return func() { _, _, _ = watcher.Process.Kill(), watcher.Wait(), lifeline.Close() }
		}
	}
	return func() { _ = lifeline.Close() }
}
