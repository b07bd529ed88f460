package sandbox

import "sync/atomic"

// spare is a child that was started before anyone had code for it.
var spare atomic.Pointer[process]

// StartSpare starts a child for the next worker of this program. stop ends it unless a worker has taken it.
func StartSpare(program string) (stop func()) {
	started, err := start(program)
	if err != nil {
		return func() {} // the worker will try again, and say why
	}
	if earlier := spare.Swap(started); earlier != nil {
		earlier.stop()
	}
	return func() {
		if spare.CompareAndSwap(started, nil) {
			started.stop()
		}
	}
}

func takeOrStart(program string) (*process, error) {
	if waiting := spare.Load(); waiting != nil && waiting.command.Args[0] == program && spare.CompareAndSwap(waiting, nil) {
		return waiting, nil
	}
	return start(program)
}
