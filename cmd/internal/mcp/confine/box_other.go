//go:build !linux && !darwin

package confine

import (
	"errors"
	"os/exec"
)

var errNoSandbox = errors.New("this system has no sandbox; use Linux, which may be WSL 2, or macOS")

// Init must be called at the start of main. It has nothing to do here.
func Init() {}

// Prepare has nothing to do here.
func Prepare() {}

func probe() (Means, error) { return Means{}, errNoSandbox }

func enclose(*exec.Cmd, Box) (enclosure, error) { return nil, errNoSandbox }
