package tokens

// merger runs byte-pair encoding on one piece at a time, reusing its buffers.
type merger struct {
	vocabulary *vocabulary
	parts      []part
	queue      pairQueue

	sought, found [2 * longestToken]byte // in base64
	longCounts    map[string]int
}

// part is a run of bytes in a linked list, indexed by its first byte.
type part struct {
	previous, next int32
	pairRank       int32 // of this part joined with the next one
}

func (m *merger) merge(piece string) int {
	if m.rank(piece) != noRank {
		return 1
	}
	size := int32(len(piece))
	m.parts, m.queue = m.parts[:0], m.queue[:0]
	for i := range size {
		m.parts = append(m.parts, part{previous: i - 1, next: i + 1})
	}
	for i := range size {
		m.rankPair(piece, i)
	}
	count := len(piece)
	for len(m.queue) > 0 {
		rank, left := m.queue.pop()
		if m.parts[left].pairRank != rank {
			continue // one of its halves has merged elsewhere since
		}
		right := &m.parts[m.parts[left].next]
		right.pairRank = noRank
		m.parts[left].next = right.next
		if right.next < size {
			m.parts[right.next].previous = left
		}
		count--
		m.rankPair(piece, left)
		if previous := m.parts[left].previous; previous >= 0 {
			m.rankPair(piece, previous)
		}
	}
	return count
}

func (m *merger) rankPair(piece string, left int32) {
	rank := int32(noRank)
	if right := m.parts[left].next; int(right) < len(piece) {
		rank = m.rank(piece[left:m.parts[right].next])
	}
	m.parts[left].pairRank = rank
	if rank != noRank {
		m.queue.push(rank, left)
	}
}

// pairQueue is a min-heap by rank, then position. container/heap would allocate for every pair.
type pairQueue []int64

func (q *pairQueue) push(rank, position int32) {
	*q = append(*q, int64(rank)<<32|int64(position))
	heap := *q
	for i := len(heap) - 1; i > 0 && heap[i] < heap[(i-1)/2]; i = (i - 1) / 2 {
		heap[i], heap[(i-1)/2] = heap[(i-1)/2], heap[i]
	}
}

func (q *pairQueue) pop() (rank, position int32) {
	heap := *q
	top, last := heap[0], len(heap)-1
	heap[0] = heap[last]
	*q = heap[:last]
	for i, child := 0, 1; child < last; i, child = child, 2*child+1 {
		if child+1 < last && heap[child+1] < heap[child] {
			child++
		}
		if heap[i] <= heap[child] {
			break
		}
		heap[i], heap[child] = heap[child], heap[i]
	}
	return int32(top >> 32), int32(top)
}
