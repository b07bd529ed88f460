//go:build unix

package main

import (
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"
)

// scanned is one scan's time, beside what no scan of those servers could beat.
type scanned struct {
	work  string
	tools int
	ours  timing
	// start is that of our process, and slowest is one server's start and list while nothing else runs.
	start, slowest timing
	// all is the time to start and list every server, as many at once as a scan does.
	all timing
}

// Each server is timed alone this often, and there may be hundreds.
const serverRuns = 3

func (b *bench) measureFloor(home string, scan *scanned) error {
	files, _ := filepath.Glob(filepath.Join(home, "servers", "*.json")) // the pattern is valid
	list := func(file string) (time.Duration, error) { return b.firstList(home, []string{b.replay, "replay", file}) }
	for _, file := range files {
		alone, err := medianOf(serverRuns, func() (time.Duration, error) { return list(file) })
		if err != nil {
			return err
		}
		scan.slowest.time = max(scan.slowest.time, alone.time)
	}
	var err error
	scan.all, err = medianOf(b.runs, func() (time.Duration, error) {
		var group errgroup.Group
		group.SetLimit(max(16, 4*runtime.NumCPU()))
		start := time.Now()
		for _, file := range files {
			group.Go(func() error {
				_, err := list(file)
				return err
			})
		}
		err := group.Wait()
		return time.Since(start), err
	})
	if err != nil {
		return err
	}
	scan.start, err = medianOf(b.runs, func() (time.Duration, error) {
		took, err := b.time(home, slices.Concat(b.ours, []string{"--version"}))
		return took.time, err
	})
	return err
}

func medianOf(count int, run func() (time.Duration, error)) (timing, error) {
	runs := make([]timing, count)
	for i := range runs {
		var err error
		if runs[i].time, err = run(); err != nil {
			return timing{}, err
		}
	}
	return median(runs), nil
}

// printFloors also says how the time grows from the last scan but one to the last.
func printFloors(scans []scanned) {
	if len(scans) == 0 {
		return
	}
	fmt.Println("\n| work | ours | floor: our start + slowest server | ours / floor | all servers, listed only | ours / that |")
	fmt.Println("| --- | --: | --: | --: | --: | --: |")
	for _, scan := range scans {
		ours, floor := timing{time: scan.ours.time}, timing{time: scan.start.time + scan.slowest.time}
		fmt.Printf("| %s | %s | %s + %s = %s | %.1f | %s | %.1f |\n",
			scan.work, ours, scan.start, scan.slowest, floor, ours.over(floor), scan.all, ours.over(scan.all))
	}
	if len(scans) > 1 {
		smaller, larger := scans[len(scans)-2], scans[len(scans)-1]
		fmt.Printf("\nA scan of %d tools takes %.1f times as long as one of %d, and %d MB.\n",
			larger.tools, larger.ours.over(smaller.ours), smaller.tools, larger.ours.megabytes)
	}
}

func (t timing) over(other timing) float64 { return float64(t.time) / float64(other.time) }
