package parallel

import (
	"slices"
	"testing"
)

func TestAPanicReachesTheCallerAfterAllOtherWork(t *testing.T) {
	calls := make([]int, 50)
	defer func() {
		if got := recover(); got != "fault" || !slices.Equal(calls, slices.Repeat([]int{1}, 50)) {
			t.Errorf("got %v after %v", got, calls)
		}
	}()
	Each(len(calls), func(i int) {
		if calls[i]++; i == 7 {
			panic("fault")
		}
	})
}
