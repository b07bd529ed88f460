package likeness

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"maps"
	"math"
	"math/bits"
	"slices"
)

// A table is used as it lies in the program, so that a start pays nothing for it. After a line of text it has:
//   - the slots of a hash table, each with three bytes of a feature's hash and its weight for an attack;
//   - a record for some of the slots, in their order, with the slot's number and a weight for each kind.
//
// A weight is a signed byte, in tenths.
const (
	slotCount  = 1 << 18
	slotSize   = 4
	recordSize = 4 + len(Kinds)
	// A fuller table is slow to say that it lacks a feature.
	mostRows = slotCount * 3 / 5
)

type table struct {
	slots, records []byte
	recorded       *slotSet
	// before counts the records that come before each word of recorded.
	before *[len(slotSet{})]int32
}

func openTable(data []byte) (table, error) {
	_, data, _ = bytes.Cut(data, []byte("\n"))
	if len(data) < slotCount*slotSize || (len(data)-slotCount*slotSize)%recordSize != 0 {
		return table{}, errors.New("the table of likeness is damaged; run go generate ./engine/... to make it anew")
	}
	t := table{data[:slotCount*slotSize], data[slotCount*slotSize:], new(slotSet), new([len(slotSet{})]int32)}
	for record := range slices.Chunk(t.records, recordSize) {
		t.recorded.add(int32(binary.LittleEndian.Uint32(record) % slotCount))
	}
	for i := 1; i < len(t.before); i++ {
		t.before[i] = t.before[i-1] + int32(bits.OnesCount64(t.recorded[i-1]))
	}
	return t, nil
}

func featureHash(first, second Term) uint64 { return (first.hash*3 ^ second.hash) * 0x9e3779b97f4a7c15 }

// find returns the slot that has the feature, or else the free one that would, and the mark that tells the feature from its neighbours.
func (t *table) find(hash uint64) (slot int32, mark uint32, isKnown bool) {
	mark = max(1, uint32(hash>>22)&0xffffff)
	for slot = int32(hash >> 46); ; slot = (slot + 1) & (slotCount - 1) {
		if found := binary.LittleEndian.Uint32(t.slots[slot*slotSize:]) >> 8; found == 0 || found == mark {
			return slot, mark, found != 0
		}
	}
}

func (t *table) weight(slot int32) int { return int(int8(t.slots[slot*slotSize])) }

// kindWeights returns nil for a feature that tells no kind.
func (t *table) kindWeights(slot int32) []byte {
	word, bit := t.recorded[slot>>6], uint64(1)<<(slot&63)
	if word&bit == 0 {
		return nil
	}
	i := int(t.before[slot>>6]) + bits.OnesCount64(word&(bit-1))
	return t.records[i*recordSize+4 : (i+1)*recordSize]
}

// Row is a feature with its weights, in log-odds. OfKinds is empty, or has one for each of [Kinds].
type Row struct {
	First, Second string
	Weight        float64
	OfKinds       []float64
}

// Encode returns a table that starts with this line.
func Encode(line string, rows []Row) ([]byte, error) {
	if len(rows) > mostRows {
		return nil, fmt.Errorf("%d features, and a table holds %d; raise the least weight", len(rows), mostRows)
	}
	tenths := func(weight float64) byte { return byte(int8(max(-127, min(127, math.Round(10*weight))))) }
	t, records := table{slots: make([]byte, slotCount*slotSize)}, map[int32][]float64{}
	for _, row := range rows {
		slot, mark, _ := t.find(featureHash(newTerm(row.First), newTerm(row.Second)))
		binary.LittleEndian.PutUint32(t.slots[slot*slotSize:], mark<<8|uint32(tenths(row.Weight)))
		if len(row.OfKinds) > 0 {
			records[slot] = row.OfKinds
		}
	}
	for _, slot := range slices.Sorted(maps.Keys(records)) {
		t.records = binary.LittleEndian.AppendUint32(t.records, uint32(slot))
		for _, weight := range records[slot] {
			t.records = append(t.records, tenths(weight))
		}
	}
	return slices.Concat([]byte(line+"\n"), t.slots, t.records), nil
}

// slotSet is small enough for the stack, and quicker than sorting.
type slotSet [slotCount / 64]uint64

func (s *slotSet) add(slot int32) (isNew bool) {
	isNew = s[slot>>6]&(1<<(slot&63)) == 0
	s[slot>>6] |= 1 << (slot & 63)
	return isNew
}
