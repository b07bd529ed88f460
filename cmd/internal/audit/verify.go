package audit

import (
	"context"
	"fmt"
	"strings"
)

// Verdict says whether a chain is whole.
type Verdict struct {
	// Rows counts those that verified.
	Rows int64 `json:"rows"`
	// LastRow and Fingerprint are of the last of them that an export lists, so that it can be found there. An outcome is not listed.
	LastRow     int64  `json:"last_row"`
	Fingerprint string `json:"last_fingerprint"`
	// Fault is empty if the chain is whole. BadRow is the id at which it breaks.
	Fault  string `json:"fault,omitempty"`
	BadRow *int64 `json:"first_bad_row,omitempty"`
	// SpineRows counts those that stand outside the chain.
	SpineRows int `json:"spine_rows"`

	// end is the fingerprint of the last row that verified.
	end string
}

func (v *Verdict) fail(id int64, what string) {
	v.BadRow, v.Fault = &id, fmt.Sprintf("row %d %s", id, what)
}

// Verify checks every row against the user's key. Tampering is a fault in the verdict, and not an error.
func Verify(ctx context.Context, path string) (Verdict, error) {
	var v Verdict
	err := view(ctx, path, func(s snapshot) error {
		if !s.hasChain {
			return errOnlySpine
		}
		if err := v.check(s); err != nil || s.spineTable == "" {
			return err
		}
		return s.QueryRow("SELECT count(*) FROM " + s.spineTable).Scan(&v.SpineRows)
	})
	if isDamage(err) {
		v.fail(v.Rows+1, "cannot be read, as the database is damaged: "+err.Error())
		return v, nil
	}
	return v, explain(path, err)
}

func (v *Verdict) check(s snapshot) error {
	key, err := loadKey(false)
	if err != nil {
		return err
	}
	h, err := key.head(s.QueryRow(selectHead))
	if err != nil {
		return err
	}
	switch err := v.walk(s, key, h); {
	case err != nil:
		return err
	case h.isOtherKey && v.Rows == 0:
		return key.otherKey()
	case v.Fault != "":
	case !h.sound:
		v.fail(v.Rows+1, "and later rows may have been cut: the head record was edited or removed")
	case h.id > v.Rows:
		v.fail(v.Rows+1, fmt.Sprintf("is missing: the tail was cut, up to row %d", h.id))
	case h.fingerprint != v.end:
		v.fail(v.Rows, "is not the row that the head record names: one of them was replaced")
	}
	return nil
}

// walk stops at the first bad row.
func (v *Verdict) walk(s snapshot, key *sealer, h head) error {
	rows, err := s.Query("SELECT " + sealedColumns + ", fingerprint FROM audit_log ORDER BY id")
	if err != nil {
		return err
	}
	defer rows.Close()
	columns := len(strings.Fields(sealedColumns)) + 1
	cells, targets := make([]any, columns), make([]any, columns)
	for i := range cells {
		targets[i] = &cells[i]
	}
	for v.Fault == "" && rows.Next() {
		if err := rows.Scan(targets...); err != nil {
			return err
		}
		id, _ := cells[0].(int64)
		sealed, stored := cells[:len(cells)-1], cells[len(cells)-1]
		switch expected := key.row(v.end, sealed); {
		case id <= v.Rows:
			v.fail(id, "was inserted")
		case h.sound && id > h.id && v.Rows == h.id:
			v.fail(id, "was inserted: the head record ends the chain before it")
		case id > v.Rows+1:
			v.fail(v.Rows+1, fmt.Sprintf("is missing: the next row is %d", id))
		case stored == expected:
			if v.Rows, v.end = id, expected; cells[typeColumn] != Outcome {
				v.LastRow, v.Fingerprint = id, expected
			}
		case stored == key.row(lostHead, sealed):
			v.fail(id, "was written after the head record was edited or removed: rows before it may have been cut")
		default:
			v.fail(id, "was edited, moved or inserted: its fingerprint does not fit")
		}
	}
	return rows.Err()
}
