package embed

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
)

// tensors is a safetensors file: the length of a JSON header, the header, and the numbers.
type tensors struct {
	header map[string]struct {
		Type    string    `json:"dtype"`
		Shape   []int     `json:"shape"`
		Offsets [2]uint64 `json:"data_offsets"`
	}
	data []byte
	sum  [sha256.Size]byte
	// err is the first fault that a read met.
	err error
}

func readTensors(path string) (*tensors, error) {
	file, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	if len(file) < 8 || binary.LittleEndian.Uint64(file) > uint64(len(file)-8) {
		return nil, errors.New("it is cut short, or not in the safetensors format")
	}
	end := 8 + binary.LittleEndian.Uint64(file)
	t := &tensors{data: file[end:], sum: sha256.Sum256(file)}
	if err := jsonio.Decode(file[8:end], &t.header); err != nil {
		return nil, fmt.Errorf("its header is damaged: %w", err)
	}
	return t, nil
}

func (t *tensors) read(name string, shape ...int) []float32 {
	entry, found := t.header[name]
	if !found {
		// A model that was saved with a head for some task has this prefix.
		entry, found = t.header["bert."+name]
	}
	size := 4.0 // A float cannot wrap round.
	for _, length := range shape {
		size *= float64(length)
	}
	start, end := entry.Offsets[0], entry.Offsets[1]
	var err error
	switch {
	case !found:
		err = fmt.Errorf("%s is missing", name)
	case entry.Type != "F32" || !slices.Equal(entry.Shape, shape):
		err = fmt.Errorf("%s is %q %v, and not \"F32\" %v", name, entry.Type, entry.Shape, shape)
	case start > end || end > uint64(len(t.data)) || float64(end-start) != size:
		err = fmt.Errorf("%s is cut short", name)
	default:
		return floats(t.data[start:end])
	}
	t.err = cmp.Or(t.err, err)
	return nil
}

func (t *tensors) linear(name string, outputs, inputs int) linear {
	return linear{t.read(name+".weight", outputs, inputs), t.read(name+".bias", outputs)}
}

func (t *tensors) layerNorm(name string, width int, epsilon float64) layerNorm {
	return layerNorm{t.read(name+".weight", width), t.read(name+".bias", width), epsilon}
}
