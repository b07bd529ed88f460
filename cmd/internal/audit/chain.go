package audit

import (
	"crypto/hmac"
	"crypto/sha256"
	"database/sql"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"hash"
	"math"
)

// lostHead stands for the previous fingerprint where a gateway found no sound head. No chain verifies across it.
const lostHead = "lost"

// link is a row's place in the chain. The zero link comes before the first row.
type link struct {
	id          int64
	fingerprint string
}

// sealer makes fingerprints with the user's key. It is for one goroutine at a time.
type sealer struct {
	mac     hash.Hash
	keyID   string
	keyPath string
}

func newSealer(key []byte, path string) *sealer {
	s := &sealer{mac: hmac.New(sha256.New, key), keyPath: path}
	s.keyID = s.sum("key")[:16]
	return s
}

// sum tags each value with its SQLite type and its length, so that no two lists of values read alike.
func (s *sealer) sum(values ...any) string {
	message := make([]byte, 0, 512)
	tag := func(kind byte, number uint64) { message = binary.BigEndian.AppendUint64(append(message, kind), number) }
	for _, value := range values {
		switch value := value.(type) {
		case nil:
			tag('n', 0)
		case int64:
			tag('i', uint64(value))
		case float64:
			tag('r', math.Float64bits(value))
		case string:
			tag('t', uint64(len(value)))
			message = append(message, value...)
		default:
			tag('?', 0) // such as a blob, which no gateway writes
		}
	}
	s.mac.Reset()
	s.mac.Write(message)
	return hex.EncodeToString(s.mac.Sum(nil))
}

func (s *sealer) row(previous string, cells []any) string {
	return s.sum(append([]any{"row", previous}, cells...)...)
}

func (s *sealer) seal(last link) string { return s.sum("head", s.keyID, last.id, last.fingerprint) }

func (s *sealer) otherKey() error {
	const cure = "restore that key, or run as the user whose gateway wrote the database"
	return advice{fmt.Errorf("it was written with another key than %s; %s", s.keyPath, cure)}
}

// head is the sealed record of where the chain ends.
type head struct {
	link
	sound      bool
	isOtherKey bool
	// highestID is that of audit_log. It differs from the head's only after tampering.
	highestID int64
}

const selectHead = `SELECT key_id, last_id, last_fingerprint, seal, (SELECT coalesce(max(id), 0) FROM audit_log)
	FROM (SELECT 1) LEFT JOIN audit_head ON audit_head.id = 1`

// head reads the result of selectHead. After tampering, a cell can be of any type.
func (s *sealer) head(row *sql.Row) (head, error) {
	var h head
	var keyID, id, fingerprint, seal any
	if err := row.Scan(&keyID, &id, &fingerprint, &seal, &h.highestID); err != nil {
		return h, err
	}
	h.id, _ = id.(int64)
	h.fingerprint, _ = fingerprint.(string)
	h.sound = seal == s.sum("head", keyID, id, fingerprint)
	h.isOtherKey = keyID != nil && keyID != s.keyID
	return h, nil
}

// next returns the link that a new row follows, given the last that this process wrote.
// It never takes a fingerprint from the rows, so that writing keeps any break in the chain.
func (h head) next(written link) link {
	last := h.link
	switch {
	case !h.sound:
		last = link{fingerprint: lostHead}
	case written.id > h.id || written.id == h.id && written != h.link:
		last = written // the file was rolled back under us
	}
	last.id = max(last.id, h.highestID)
	return last
}
