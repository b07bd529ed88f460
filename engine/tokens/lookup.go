package tokens

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"strings"
	"sync/atomic"
)

// rank returns the place of a token in the vocabulary, or noRank.
func (m *merger) rank(token string) int32 {
	if token == "" || len(token) > longestToken {
		return noRank
	}
	v := m.vocabulary
	encoded := base64.StdEncoding.AppendEncode(m.sought[:0], []byte(token))
	bucket, check := hash(encoded)
	for number := v.buckets[bucket]; number != 0; number = v.entries[number].next() {
		if candidate := v.entries[number]; candidate&checkBits == check {
			line := m.found[:len(encoded)+1]
			if size, _ := v.file.ReadAt(line, candidate.start()); bytes.Equal(line[:size], append(encoded, ' ')) {
				return int32(number - 1)
			}
		}
	}
	return noRank
}

// shortPiece holds a piece of up to 14 bytes, then its length, and then its count of tokens.
// All goroutines share these. One is written only once, and its tail last.
type shortPiece struct{ head, tail atomic.Uint64 }

const (
	longestShort  = 14
	shortSlotBits = 15
	mostProbes    = 4
	beingWritten  = 1 // a tail that no piece has
	longestLong   = 32
	mostLong      = 1 << 13
)

// count returns the tokens in the first length bytes of text. It remembers pieces, as words and punctuation come again and again.
func (m *merger) count(text string, length int) int {
	if length == 1 {
		return 1
	}
	if length > longestShort {
		return m.countLong(text[:length])
	}
	var window [16]byte
	if len(text) >= len(window) {
		copy(window[:], text[:len(window)]) // a fixed size needs no call
	} else {
		copy(window[:], text)
	}
	head := binary.LittleEndian.Uint64(window[:]) & (1<<(8*uint(length)) - 1)
	tail := binary.LittleEndian.Uint64(window[8:])&(1<<(8*uint(max(length, 8)-8))-1) | uint64(length)<<48
	slots := m.vocabulary.shortCounts[((head^tail*31)*0x9e3779b97f4a7c15)>>(64-shortSlotBits):][:mostProbes]
	for i := range slots {
		slot := &slots[i]
		switch found := slot.tail.Load(); {
		case found<<8 == tail<<8 && slot.head.Load() == head:
			return int(found >> 56)
		case found == 0 && slot.tail.CompareAndSwap(0, beingWritten):
			count := m.merge(text[:length])
			slot.head.Store(head)
			slot.tail.Store(tail | uint64(count)<<56)
			return count
		}
	}
	return m.merge(text[:length])
}

func (m *merger) countLong(piece string) int {
	count, isKnown := m.longCounts[piece]
	if !isKnown {
		if count = m.merge(piece); len(piece) <= longestLong && len(m.longCounts) < mostLong {
			m.longCounts[strings.Clone(piece)] = count
		}
	}
	return count
}
