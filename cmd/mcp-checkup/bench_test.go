package main_test

import (
	"path/filepath"
	"testing"
	"time"
)

// BenchmarkCachedGoCheck scans 128 tools with and without a Go check whose module is in the cache.
func BenchmarkCachedGoCheck(b *testing.B) {
	folder := b.TempDir()
	dump, module := syntheticDump(b, folder, 128), filepath.Join(folder, "check.wasm")
	buildWASM(b, "./plugins/entropy-secrets", module)
	scan := func(args ...string) time.Duration {
		cmd := command(b, append([]string{"scan", "--tools-json", dump}, args...)...)
		cmd.Env = append(cmd.Env, homeVariables(folder)...)
		start := time.Now()
		if output, err := cmd.CombinedOutput(); err != nil {
			b.Fatalf("%v\n%s", err, output)
		}
		return time.Since(start)
	}
	cold := scan("--policy", module)
	var without, with time.Duration
	for b.Loop() {
		without, with = without+scan(), with+scan("--policy", module)
	}
	b.ReportMetric((with-without).Seconds()/float64(b.N), "added-s")
	b.ReportMetric(float64(with)/float64(without), "with/without")
	b.ReportMetric(cold.Seconds(), "cold-s")
}
