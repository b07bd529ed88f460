package heap

import "testing"

func TestTheHeapGrowsLessAsItGetsLarger(t *testing.T) {
	for megabytes, want := range map[uint64]int{0: 1600, 16: 400, 52: 200, 92: 100, 200: 25, 4000: 25} {
		if got := percentFor(megabytes << 20); got != want {
			t.Errorf("%d MB may grow by %d%%, want %d%%", megabytes, got, want)
		}
	}
}
