package launch

import (
	"bytes"
	"sync"
)

const tailSize = 32 << 10

// tail keeps the end of a stream of any length.
type tail struct {
	mutex sync.Mutex
	data  []byte
	cut   bool
}

func (t *tail) Write(data []byte) (int, error) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.data = append(t.data, data...)
	if len(t.data) > 2*tailSize {
		t.data, t.cut = append(t.data[:0], t.data[len(t.data)-tailSize:]...), true
	}
	return len(data), nil
}

func (t *tail) String() string {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.cut {
		// The half of a secret would not be recognised.
		_, whole, _ := bytes.Cut(t.data, []byte("\n"))
		return string(whole)
	}
	return string(t.data)
}
