//go:build unix

package main

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// sandbox times a real server's first tool list through the proxy, with and without confinement, in turns.
func (b *bench) sandbox(server []string) error {
	const work = "sandbox, first tool list of a real server"
	if !b.only.MatchString(work) || len(server) == 0 {
		return nil
	}
	// The sandbox refuses to make our own files writable, and those lie in the bench's folder.
	notes := filepath.Join(b.folder, "notes")
	if err := os.MkdirAll(notes, 0o700); err != nil {
		return err
	}
	var runs [2][]timing
	for turn := range 2 * (b.runs + 1) {
		i := (turn + turn/2) % 2 // each comes first in every other round
		flags := [][]string{{"serve"}, {"serve", "--sandbox-write", notes}}[i]
		took, err := b.firstList(notes, slices.Concat(b.ours, flags, []string{"--wrap", "--"}, server))
		if err != nil {
			return err
		}
		if turn >= 2 { // the first round fills the caches
			runs[i] = append(runs[i], timing{time: took})
		}
	}
	plain, confined := median(runs[0]), median(runs[1])
	fmt.Println("| work | plain | confined | confined / plain |\n| --- | --: | --: | --: |")
	fmt.Printf("| %s | %s | %s | %.2f |\n\n", work, plain, confined, float64(confined.time)/float64(plain.time))
	return nil
}

func (b *bench) firstList(dir string, line []string) (time.Duration, error) {
	ctx, cancel := context.WithTimeout(context.Background(), b.patience)
	defer cancel()
	cmd := b.command(ctx, b.folder, line)
	cmd.Dir = dir
	stdin, _ := cmd.StdinPipe()
	stdout, _ := cmd.StdoutPipe()
	start := time.Now()
	if err := cmd.Start(); err != nil {
		return 0, err
	}
	defer func() { _, _ = stdin.Close(), cmd.Wait() }()
	c := &client{line: line, out: stdin, in: bufio.NewReader(stdout)}
	err := c.initialize()
	if err == nil {
		err = c.request("tools/list", `{}`, "inputSchema")
	}
	return time.Since(start), err
}
