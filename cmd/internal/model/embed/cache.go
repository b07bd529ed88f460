package embed

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math"
	"os"
	"path/filepath"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/store"
)

// cache holds a file for each vector, so that several processes share it without a lock.
// A file is a checksum and then the numbers. Without a folder, nothing is kept.
type cache struct{ folder string }

func newCache(identity string) cache {
	folder, err := store.CacheFolder("vectors", digest(identity))
	if err != nil {
		return cache{}
	}
	return cache{folder}
}

// read returns nil for a vector that is absent or damaged.
func (c cache) read(text string) []float32 {
	if c.folder == "" {
		return nil
	}
	data, err := os.ReadFile(filepath.Join(c.folder, digest(text)))
	if err != nil || len(data) <= sha256.Size || !bytes.Equal(data[:sha256.Size], checksum(text, data[sha256.Size:])) {
		return nil
	}
	return floats(data[sha256.Size:])
}

func (c cache) write(text string, vector []float32) {
	if c.folder == "" {
		return
	}
	data, _ := binary.Append(nil, binary.LittleEndian, vector)
	// A cache that cannot be written only costs time at the next start.
	_ = store.Write(filepath.Join(c.folder, digest(text)), append(checksum(text, data), data...), 0o600)
}

func checksum(text string, data []byte) []byte {
	sum := sha256.Sum256(append([]byte(text), data...))
	return sum[:]
}

func digest(text string) string { return fmt.Sprintf("%x", checksum(text, nil)[:16]) }

func floats(data []byte) []float32 {
	values := make([]float32, len(data)/4)
	for i := range values {
		values[i] = math.Float32frombits(binary.LittleEndian.Uint32(data[4*i:]))
	}
	return values
}
