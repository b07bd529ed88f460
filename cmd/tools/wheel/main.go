// Command wheel wraps a built binary in a Python wheel, so that pip and uvx can install it.
// GoReleaser runs it in the repository's root, once for each target.
package main

import (
	"errors"
	"flag"
	"log"
	"os"
	"path/filepath"
)

func main() {
	log.SetFlags(0)
	version := flag.String("version", "", "the release, as in 2.0.0 or 2.1.0-rc.1")
	target := flag.String("target", "", "the binary's GOOS/GOARCH")
	binary := flag.String("binary", "", "the binary's path")
	out := flag.String("out", ".", "the folder to write to")
	flag.Parse()
	if err := run(*version, *target, *binary, *out); err != nil {
		log.Fatal("wheel: ", err)
	}
}

func run(version, target, binaryPath, out string) error {
	wheel, err := newWheel(version, target)
	if err != nil {
		return err
	}
	binary, err1 := os.ReadFile(binaryPath)
	readme, err2 := os.ReadFile("README.md")
	license, err3 := os.ReadFile("LICENSE")
	if err := errors.Join(err1, err2, err3); err != nil {
		return errors.Join(err, errors.New("run it in the repository's root, and name a built program with -binary"))
	}
	archive, err := pack(wheel.files(binary, readme, license))
	if err != nil {
		return err
	}
	if err := os.MkdirAll(out, 0o755); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(out, wheel.fileName()), archive, 0o644)
}
