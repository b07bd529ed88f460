package heap

import "testing"

func TestTheHeapAlwaysHasRoomToGrow(t *testing.T) {
	for _, c := range []struct{ inUse, percent, limit int64 }{{0, 2400, 244}, {16, 600, 244}, {100, 300, 244}, {4000, 300, 7000}} {
		if percent, limit := paceFor(c.inUse << 20); int64(percent) != c.percent || limit>>20 != c.limit {
			t.Errorf("%+v: got %d%% and %d MB", c, percent, limit>>20)
		}
	}
}
