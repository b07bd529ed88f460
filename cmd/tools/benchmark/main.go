//go:build unix

// Command benchmark times this checkout's program beside the Python tools that it replaces, and prints a Markdown table.
package main

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"time"
)

// bench is one run's settings and folder.
type bench struct {
	folder, replay string
	// Each is a command line. A peer's is empty if it was not given.
	ours, peer, peerGateway []string
	dumps                   []dump
	runs, peerTools         int
	patience                time.Duration
	only                    *regexp.Regexp
}

func main() {
	var err error
	if len(os.Args) == 3 && os.Args[1] == "replay" {
		err = replay(os.Args[2])
	} else {
		err = run()
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "error:", err)
		os.Exit(1)
	}
}

func run() (err error) {
	b := &bench{}
	dumps := flag.String("dumps", "", "the folder of dumps that the workloads are made from")
	ours := flag.String("program", "", "our binary (default: build this checkout)")
	peer := flag.String("peer", "", "the command of the Python mcp-checkup")
	peerGateway := flag.String("peer-gateway", "", "the command of mcp-spine")
	server := flag.String("server", "", "the command of a real server, to time its start in the sandbox")
	only := flag.String("only", "", "time only the work whose name matches this pattern")
	keep := flag.String("keep", "", "make the workloads in this folder, and leave them there")
	flag.IntVar(&b.runs, "runs", 7, "runs of each command, of which the median counts; a slow one gets fewer")
	flag.IntVar(&b.peerTools, "peer-tools", 1280, "the most tools that the Python mcp-checkup is given to scan; 12800 takes it minutes")
	flag.DurationVar(&b.patience, "patience", 150*time.Second, "how long one run may take")
	flag.Parse()
	b.peer, b.peerGateway = strings.Fields(*peer), strings.Fields(*peerGateway)
	if b.only, err = regexp.Compile(*only); err != nil {
		return err
	}
	if *dumps != "" || *server == "" {
		if b.dumps, err = readDumps(*dumps); err != nil {
			return err
		}
	}
	if b.folder, err = filepath.Abs(*keep); *keep == "" {
		b.folder, err = os.MkdirTemp("", "mcp-checkup-benchmark")
		defer os.RemoveAll(b.folder)
	}
	self, selfErr := os.Executable()
	if err = cmp.Or(err, selfErr, os.MkdirAll(b.folder, 0o700)); err != nil {
		return err
	}
	b.replay, b.ours = self, []string{cmp.Or(*ours, filepath.Join(b.folder, "mcp-checkup"))}
	if *ours == "" {
		build := exec.Command("go", "build", "-o", b.ours[0], "github.com/mcp-checkup/mcp-checkup/cmd/mcp-checkup")
		if output, err := build.CombinedOutput(); err != nil {
			return fmt.Errorf("%w: %s; run this in the checkout", err, output)
		}
	}
	if err := b.sandbox(strings.Fields(*server)); err != nil || *dumps == "" {
		return err
	}
	fmt.Println("| work | Python | ours | Python / ours |\n| --- | --: | --: | --: |")
	if err := b.commands(); err != nil {
		return err
	}
	scans, err := b.scans()
	if err != nil {
		return err
	}
	if err := b.calls(); err != nil {
		return err
	}
	printFloors(scans)
	if err := b.skills(); err != nil {
		return err
	}
	return b.hook()
}

func printRow(work string, peer, ours timing) {
	ratio := "–"
	if peer.time > 0 && ours.time > 0 {
		ratio = fmt.Sprintf("%.1f", float64(peer.time)/float64(ours.time))
	}
	if peer.gaveUp {
		ratio = "over " + ratio
	}
	fmt.Printf("| %s | %s | %s | %s |\n", work, peer, ours, ratio)
}
