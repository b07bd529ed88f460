package tokens

import (
	"bufio"
	"bytes"
	"encoding/base64"
	"hash/maphash"
	"sync"

	"github.com/pkoukk/tiktoken-go-loader/assets"
)

const (
	noRank = -1
	// A power of two, above the 200,000 tokens. Touching more memory would cost a short run more than it saves.
	slotCount = 1 << 18
)

// vocabulary maps a token's bytes to its rank. Flat arrays load several times faster than a map of strings.
type vocabulary struct {
	seed  maphash.Seed
	bytes []byte
	slots []slot // open addressing

	mergers sync.Pool
}

// slot packs a token's length (8 bits), its start in bytes (22), its rank (18) and the top of its hash (16). It is 0 where free.
type slot uint64

func newSlot(start, length, rank int) slot { return slot(length|start<<8) | slot(rank)<<30 }

func (s slot) rank() int32 { return int32(s >> 30 & (1<<18 - 1)) }

func (v *vocabulary) token(s slot) []byte { return v.bytes[s>>8&(1<<22-1):][:uint8(s)] }

const hashTop = 0xffff << 48

func loader(encoding string) func() *vocabulary {
	return sync.OnceValue(func() *vocabulary { return loadVocabulary(encoding) })
}

// loadVocabulary reads lines of "BASE64 RANK", in order of rank. It decodes many at once, as the library is slow on a short text.
func loadVocabulary(encoding string) *vocabulary {
	file, err := assets.Assets.Open(encoding + ".tiktoken")
	if err != nil {
		panic(err)
	}
	v := &vocabulary{seed: maphash.MakeSeed(), bytes: make([]byte, 0, 1<<21), slots: make([]slot, slotCount)}
	v.mergers.New = func() any { return &merger{vocabulary: v, counts: map[string]int{}} }
	clear(v.slots) // a page that is first read and then written would fault twice
	var encoded []byte
	var hashes [1024]uint64
	batch := make([]slot, 0, len(hashes))
	flush := func() {
		if v.bytes, err = base64.StdEncoding.AppendDecode(v.bytes, encoded); err != nil {
			panic(err)
		}
		for i, next := range batch {
			hashes[i] = maphash.Bytes(v.seed, v.token(next))
		}
		for i, next := range batch {
			v.insert(next, hashes[i])
		}
		encoded, batch = encoded[:0], batch[:0]
	}
	for lines, rank := bufio.NewScanner(file), 0; lines.Scan(); rank++ {
		start := len(encoded)
		encoded = append(encoded, lines.Bytes()[:bytes.IndexByte(lines.Bytes(), ' ')]...)
		length := (len(encoded) - start) / 4 * 3
		for i := len(encoded) - 1; encoded[i] == '='; i-- {
			encoded[i], length = 'A', length-1 // padding may stand only at the very end
		}
		if batch = append(batch, newSlot(len(v.bytes)+start/4*3, length, rank)); len(batch) == cap(batch) {
			flush()
		}
	}
	flush()
	return v
}

func (v *vocabulary) insert(next slot, hash uint64) {
	i := hash % slotCount
	for v.slots[i] != 0 {
		i = (i + 1) % slotCount
	}
	v.slots[i] = next | slot(hash&hashTop)
}

func (v *vocabulary) rank(token string) int32 {
	hash := maphash.String(v.seed, token)
	for i := hash % slotCount; v.slots[i] != 0; i = (i + 1) % slotCount {
		if found := v.slots[i]; found&hashTop == slot(hash&hashTop) && string(v.token(found)) == token {
			return found.rank()
		}
	}
	return noRank
}
