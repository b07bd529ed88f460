package tokens

import (
	"bytes"
	"encoding/binary"
	"io"
	"math/bits"
	"sync"

	"github.com/pkoukk/tiktoken-go-loader/assets"
)

const (
	noRank = -1
	// The largest vocabulary has 200,000 tokens, of at most 128 bytes, in a file of less than 4 MiB.
	rankBits, startBits = 18, 22
	mostTokens          = 200_000
	longestToken        = 128
)

// vocabulary maps a token to its rank. It is an index into the embedded file, whose lines are "BASE64 RANK" in order of rank.
// A scan asks for few of the tokens, so it is quicker to encode those than to decode them all.
type vocabulary struct {
	file    io.ReaderAt
	buckets *[1 << rankBits]uint32 // the number of each bucket's first entry
	entries []entry                // numbered from 1 in order of rank, so that 0 ends a bucket

	shortCounts []shortPiece
	mergers     sync.Pool
}

// entry packs the number of the next entry in its bucket, the start of its line, and some bits of its hash.
type entry uint64

const checkBits = ^entry(1<<(rankBits+startBits) - 1)

func (e entry) next() uint32 { return uint32(e % (1 << rankBits)) }

func (e entry) start() int64 { return int64(e >> rankBits % (1 << startBits)) }

// hash reads only the length and the two ends, which tell nearly all tokens apart. Base64 has at least four bytes.
func hash(encoded []byte) (bucket uint32, check entry) {
	first, last := uint64(binary.LittleEndian.Uint32(encoded)), uint64(0)
	if len(encoded) >= 8 {
		first, last = binary.LittleEndian.Uint64(encoded), binary.LittleEndian.Uint64(encoded[len(encoded)-8:])
	}
	high, low := bits.Mul64(first^0x9e3779b97f4a7c15, (last+uint64(len(encoded)))^0xd6e8feb86659fd93)
	return uint32((high ^ low) % (1 << rankBits)), entry(high^low) & checkBits
}

func loader(encoding string) func() *vocabulary {
	return sync.OnceValue(func() *vocabulary { return loadVocabulary(encoding) })
}

func loadVocabulary(encoding string) *vocabulary {
	file, err := assets.Assets.Open(encoding + ".tiktoken")
	if err != nil {
		panic(err)
	}
	v := &vocabulary{file: file.(io.ReaderAt), buckets: new([1 << rankBits]uint32), entries: make([]entry, 1, 1+mostTokens)}
	v.mergers.New = func() any { return &merger{vocabulary: v, longCounts: map[string]int{}} }
	v.shortCounts = make([]shortPiece, 1<<shortSlotBits+mostProbes)
	// A page that is first read and then written would fault twice.
	clear(v.buckets[:])
	clear(v.shortCounts)
	buffer := make([]byte, 16<<10)
	for offset := 0; ; {
		size, _ := v.file.ReadAt(buffer, int64(offset)) // the only error is the end of the file
		lines := buffer[:bytes.LastIndexByte(buffer[:size], '\n')+1]
		if len(lines) == 0 {
			return v
		}
		v.index(lines, offset)
		offset += len(lines)
	}
}

// index adds whole lines, which stand at this offset of the file.
func (v *vocabulary) index(lines []byte, offset int) {
	buckets, entries := v.buckets, v.entries
	digits, firstLonger := 1, 10
	for start := 0; start < len(lines); {
		for rank := len(entries) - 1; rank >= firstLonger; {
			digits, firstLonger = digits+1, 10*firstLonger
		}
		length := bytes.IndexByte(lines[start:], ' ')
		bucket, check := hash(lines[start : start+length])
		entries = append(entries, check|entry(offset+start)<<rankBits|entry(buckets[bucket]))
		buckets[bucket] = uint32(len(entries) - 1)
		start += length + len(" \n") + digits
	}
	v.entries = entries
}
