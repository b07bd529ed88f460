// Package textfile reads files as people really save them. Its errors name the file and never quote it.
package textfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxSize is the size in bytes of the largest file that is read.
const MaxSize = 64 << 20

// Error says why a file cannot be used.
type Error struct {
	Path         string
	Line, Column int // from 1; 0 where the fault has no position
	Err          error
}

func (e *Error) Error() string {
	switch {
	case e.Column > 0:
		return fmt.Sprintf("%s:%d:%d: %v", e.Path, e.Line, e.Column, e.Err)
	case e.Line > 0:
		return fmt.Sprintf("%s:%d: %v", e.Path, e.Line, e.Err)
	}
	return fmt.Sprintf("%s: %v", e.Path, e.Err)
}

func (e *Error) Unwrap() error { return e.Err }

// Read returns a UTF-8 or UTF-16 file as UTF-8, without its byte order mark. Its error is an [*Error].
func Read(path string) ([]byte, error) {
	data, err := ReadBytes(path)
	if err != nil {
		return nil, err
	}
	text, err := Decode(data)
	if err != nil {
		return nil, &Error{Path: path, Err: err}
	}
	return text, nil
}

// Decode returns UTF-8 or UTF-16 as UTF-8, without its byte order mark.
func Decode(data []byte) ([]byte, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil || !utf8.Valid(text) || bytes.IndexByte(text, 0) >= 0 {
		return nil, errors.New("the encoding is neither UTF-8 nor UTF-16 with a byte order mark; save the file as UTF-8")
	}
	return text, nil
}

// ReadBytes returns a file as it is, within [MaxSize]. Its error is an [*Error].
func ReadBytes(path string) ([]byte, error) {
	data, err := readBounded(path)
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = fmt.Errorf("%w; check the path and its permissions", pathErr.Err)
	}
	if err != nil {
		return nil, &Error{Path: path, Err: err}
	}
	return data, nil
}

func readBounded(path string) ([]byte, error) {
	if data, isHeld := held.Load(path); isHeld {
		return []byte(data.(string)), nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, MaxSize+1))
	if len(data) > MaxSize {
		return nil, fmt.Errorf("the file passes the limit of %d MiB; split it or name another", MaxSize>>20)
	}
	return data, err
}
