package wire

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/engine"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// The limits of one list.
const (
	maxPages    = 1000
	maxEntries  = engine.MaxTools
	maxListSize = 4 * MaxMessageSize
)

// ErrNoSuchList is the cause when a server does not know a list's method.
var ErrNoSuchList = errors.New("the method is unknown to it")

// unknownList is [ErrNoSuchList] with the server's refusal behind it.
type unknownList struct{ refusal error }

func (e unknownList) Error() string   { return ErrNoSuchList.Error() }
func (e unknownList) Unwrap() []error { return []error{ErrNoSuchList, e.refusal} }

// List is every page of one list.
type List struct {
	Entries []sdk.RawJSON
	// RepeatedCursor is true if the list was ended because a cursor came twice.
	RepeatedCursor bool
}

// List reads every page. The entries stand under key, and one that an earlier page held is not taken again.
func (s *Session) List(ctx context.Context, method, key string) (List, error) {
	return ReadList(method, key, s.Protocol, func(cursor sdk.RawJSON) (sdk.RawJSON, error) {
		params := map[string]any{}
		if cursor != nil {
			params["cursor"] = cursor
		}
		return s.call(ctx, method, params)
	})
}

// ReadList is [Session.List] for a caller who asks for each page itself. The first has no cursor.
func ReadList(method, key, protocol string, ask func(cursor sdk.RawJSON) (result sdk.RawJSON, err error)) (List, error) {
	var list List
	var next sdk.RawJSON
	cursors, firstPage, size := map[string]bool{}, map[[sha256.Size]byte]int{}, 0
	for page := range maxPages {
		result, err := ask(next)
		if page == 0 && hasCode(err, CodeMethodNotFound) {
			err = unknownList{err}
		}
		listed, cursor, fault := readPage(result, key)
		if err = cmp.Or(err, fault); err != nil {
			return List{}, fmt.Errorf("%s failed: %w", method, err)
		}
		for _, entry := range listed {
			digest := sha256.Sum256(entry)
			if earlier, seen := firstPage[digest]; !seen || earlier == page {
				firstPage[digest], size = page, size+len(entry)
				list.Entries = append(list.Entries, entry)
			}
		}
		switch {
		case len(list.Entries) > maxEntries:
			return List{}, fmt.Errorf("%s passes the limit of %d %s", method, maxEntries, key)
		case size > maxListSize:
			return List{}, fmt.Errorf("%s passes the limit of %d MiB a list", method, maxListSize>>20)
		// Legacy servers written in Go end a list with "", which only the modern era takes for a cursor.
		case !isSet(cursor) || string(cursor) == `""` && !IsModern(protocol):
			return list, nil
		case cursors[string(cursor)]:
			list.RepeatedCursor = true
			return list, nil
		}
		cursors[string(cursor)], next = true, cursor
	}
	return List{}, fmt.Errorf("%s passes the limit of %d pages", method, maxPages)
}

func readPage(result sdk.RawJSON, key string) (listed entries, cursor sdk.RawJSON, err error) {
	if listed, cursor, isPlain := readPlainPage(result, key); isPlain {
		return listed, cursor, nil
	}
	var fields map[string]sdk.RawJSON
	switch {
	case jsonio.Decode(result, &fields) != nil:
		return nil, nil, errors.New("its reply is unreadable: the result is not an object")
	case string(fields["resultType"]) == `"input_required"`:
		return nil, nil, errors.New("it asks for input before it lists")
	case jsonio.Decode(fields[key], &listed) == nil:
		return listed, fields["nextCursor"], nil
	case len(listed) > maxEntries:
		return nil, nil, fmt.Errorf("a page passes the limit of %d %s", maxEntries, key)
	}
	return nil, nil, fmt.Errorf("its reply is unreadable: there is no %q list in it", key)
}

// readPlainPage reads a page that has no fault in one pass. It leaves any other to [readPage], which names the fault.
func readPlainPage(result sdk.RawJSON, key string) (listed entries, cursor sdk.RawJSON, isPlain bool) {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(result), jsonio.Lenient)
	if token, err := decoder.ReadToken(); err != nil || token.Kind() != '{' {
		return nil, nil, false
	}
	for decoder.PeekKind() != '}' {
		token, err := decoder.ReadToken()
		if err != nil {
			return nil, nil, false
		}
		var member jsontext.Value
		name := token.String()
		if name == key {
			listed, isPlain = nil, true
			err = listed.UnmarshalJSONFrom(decoder)
		} else {
			member, err = decoder.ReadValue()
		}
		if err != nil || name == "resultType" && string(member) == `"input_required"` {
			return nil, nil, false
		}
		if name == "nextCursor" {
			cursor = sdk.RawJSON(member.Clone())
		}
	}
	_, err := decoder.ReadToken()
	return listed, cursor, isPlain && err == nil && len(bytes.Trim(result[decoder.InputOffset():], " \t\r\n")) == 0
}

// entries is a JSON list whose decoding fails with the first entry beyond the limit, and so before millions are held.
type entries []sdk.RawJSON

func (e *entries) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	if token, err := decoder.ReadToken(); err != nil || token.Kind() != '[' {
		return errors.New("not a list")
	}
	for decoder.PeekKind() != ']' {
		entry, err := decoder.ReadValue()
		if err != nil {
			return err
		}
		if *e = append(*e, sdk.RawJSON(entry.Clone())); len(*e) > maxEntries {
			return errors.New("too long a list")
		}
	}
	_, err := decoder.ReadToken()
	return err
}
