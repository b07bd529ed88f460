//go:build unix

package main_test

import (
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
)

// isAlive is false for a process that has ended and is not yet reaped.
func isAlive(pid int) bool {
	if runtime.GOOS == "linux" {
		stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
		return err == nil && !strings.Contains(string(stat), ") Z ")
	}
	state, err := exec.Command("ps", "-o", "stat=", "-p", fmt.Sprint(pid)).Output()
	return err == nil && !strings.Contains(string(state), "Z")
}
