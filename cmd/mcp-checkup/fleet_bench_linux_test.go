package main_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
)

// BenchmarkFleetDiff compares a diff of 10,000 machines with one of 1,000. Each has its own label and one server of its own,
// and every tenth has gained a poisoned server.
func BenchmarkFleetDiff(b *testing.B) {
	export := func(dumps ...string) string {
		args := []string{"inventory", "--label", "machine=SERIAL"}
		for _, dump := range dumps {
			args = append(args, "--tools-json", dump)
		}
		return strings.ReplaceAll(mustRun(b, b.TempDir(), args...), `"name": "dump"`, `"name": "own-SERIAL"`)
	}
	own, files := syntheticDump(b, b.TempDir(), 4), filepath.Join(repository, "testdata/demo/files.json")
	usual, changed := export(own, files), export(own, files, filepath.Join(repository, "testdata/demo/weather.json"))
	measure := func(count int) (seconds, megabytes float64) {
		before, after := b.TempDir(), b.TempDir()
		for i := range count {
			now, serial := usual, fmt.Sprint(i)
			if i%10 == 0 {
				now = changed
			}
			writeText(b, filepath.Join(before, serial+".json"), strings.ReplaceAll(usual, "SERIAL", serial))
			writeText(b, filepath.Join(after, serial+".json"), strings.ReplaceAll(now, "SERIAL", serial))
		}
		cmd := command(b, "diff", before, after, "--fail-on-new", "--json")
		code, peak := runWatched(b, cmd)
		if code != 2 {
			b.Fatal("exit code ", code)
		}
		return (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds(), float64(peak)
	}
	for b.Loop() {
		fewSeconds, fewMB := measure(1000)
		seconds, megabytes := measure(10000)
		b.ReportMetric(seconds, "cpu-s")
		b.ReportMetric(megabytes, "MB")
		b.ReportMetric(seconds/fewSeconds, "time-ratio")
		b.ReportMetric(megabytes/fewMB, "memory-ratio")
	}
}

// BenchmarkFleetMemory compares the peak memory for 1,000 inventories of 128 tools with that for 100.
func BenchmarkFleetMemory(b *testing.B) {
	inventory := mustRun(b, b.TempDir(), "inventory", "--tools-json", syntheticDump(b, b.TempDir(), 128),
		"--tools-json", filepath.Join(repository, "testdata/demo/weather.json"))
	peak := func(count int) float64 {
		folder := b.TempDir()
		for i := range count {
			writeText(b, filepath.Join(folder, fmt.Sprint(i, ".json")), inventory)
		}
		code, megabytes := runWatched(b, command(b, "scan", "--json", "--inventory", folder, "--policy",
			filepath.Join(repository, "plugins/org-policy")))
		if code != 0 {
			b.Fatal("exit code ", code)
		}
		return float64(megabytes)
	}
	for b.Loop() {
		few, many := peak(100), peak(1000)
		b.ReportMetric(many, "MB")
		b.ReportMetric(many/few, "1000/100")
	}
}
