package wire

import "errors"

// attempt is a try at opening a session, which runs beside others.
type attempt struct {
	done      chan struct{}
	succeeded chan struct{}
	session   *Session // these two may be read once done is closed
	err       error
}

func begin(try func() (*Session, error)) *attempt {
	a := &attempt{done: make(chan struct{}), succeeded: make(chan struct{})}
	go func() {
		a.session, a.err = try()
		close(a.done)
		if a.err == nil {
			close(a.succeeded)
		}
	}()
	return a
}

// isDecisive reports whether the attempt has ended in a session, or in a refusal that rules out any other try.
func (a *attempt) isDecisive() bool {
	if !isClosed(a.done) {
		return false
	}
	_, final := errors.AsType[finalError](a.err)
	return a.err == nil || final || errors.Is(a.err, errTooLarge)
}
