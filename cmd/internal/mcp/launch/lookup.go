package launch

import (
	"errors"
	"fmt"
	"io/fs"
	"os/exec"
	"path/filepath"
)

// findProgram searches the child's PATH, where exec.LookPath alone would search ours.
func findProgram(command Command) (string, error) {
	if filepath.Base(command.Program) != command.Program {
		return programAt(command)
	}
	for _, folder := range filepath.SplitList(command.Env["PATH"]) {
		// A relative entry would let the working directory supply the program.
		if !filepath.IsAbs(folder) {
			continue
		}
		if path, err := exec.LookPath(filepath.Join(folder, command.Program)); err == nil {
			return path, nil
		}
	}
	return "", fmt.Errorf("the command %q was not found; install it or give its full path. PATH searched: %s",
		command.Program, command.Env["PATH"])
}

func programAt(command Command) (string, error) {
	path := command.Program
	if !filepath.IsAbs(path) {
		path = filepath.Join(command.Dir, path)
	}
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	found, err := exec.LookPath(path)
	switch {
	case errors.Is(err, fs.ErrNotExist) || errors.Is(err, exec.ErrNotFound):
		return "", fmt.Errorf("the command %s was not found; install it or correct the path", path)
	case err != nil:
		return "", fmt.Errorf("the command %s cannot be run (%w); name an executable file", path, errors.Unwrap(err))
	}
	return found, nil
}
