package sandbox

import "sync/atomic"

// Spare is a child that starts while its code is still being read and verified. The first worker that needs one takes it.
type Spare struct{ process atomic.Pointer[process] }

// Start leaves it to the worker to say why a child cannot start.
func (s *Spare) Start(program string) {
	if started, err := start(program); err == nil {
		s.process.Store(started)
	}
}

// Close ends the child unless it was taken.
func (s *Spare) Close() {
	if left := s.process.Swap(nil); left != nil {
		left.stop()
	}
}

func (s *Spare) takeOrStart(program string) (*process, error) {
	if waiting := s.process.Swap(nil); waiting != nil {
		return waiting, nil
	}
	return start(program)
}
