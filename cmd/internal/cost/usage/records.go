package usage

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"strings"
	"sync"

	"github.com/klauspost/compress/zstd"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
)

const (
	// In a record above longRecord, each text is cut at longText. No client gives a model that much of a result.
	longRecord, longText = 4 << 20, 1 << 20
	// longestRecord bounds what is left after that.
	longestRecord = 64 << 20
)

// buffers serve one file after another.
var buffers = sync.Pool{New: func() any { return &recordReader{in: bufio.NewReaderSize(nil, 256<<10)} }}

// readRecords passes each line to read, or the whole of a .json file.
func (t *transcript) readRecords(ctx context.Context, path string, read func([]byte) bool) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	r := buffers.Get().(*recordReader)
	defer buffers.Put(r)
	if r.in.Reset(file); strings.HasSuffix(path, ".zst") {
		unpacked, err := zstd.NewReader(file, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(128<<20))
		if err != nil {
			return err
		}
		defer unpacked.Close()
		r.in.Reset(unpacked)
	}
	for ctx.Err() == nil && err == nil {
		var record []byte
		record, err = r.next(strings.HasSuffix(path, ".json"))
		switch record = bytes.TrimSpace(bytes.TrimPrefix(record, []byte("\uFEFF"))); {
		case len(record) == 0:
		case len(record) > longestRecord:
			t.unknown++
		case read(record):
		case jsonio.IsValid(record):
			t.unknown++
		default:
			t.torn++
		}
	}
	if _, namesFile := errors.AsType[*fs.PathError](err); err == nil || namesFile {
		return err
	} else if errors.Is(err, io.EOF) {
		return nil
	}
	return &fs.PathError{Op: "unpack", Path: path, Err: err}
}

type recordReader struct {
	in     *bufio.Reader
	record []byte
}

// next returns bytes that are valid until it is called again.
func (r *recordReader) next(isWholeFile bool) ([]byte, error) {
	var cutter *textCutter
	for r.record = r.record[:0]; ; {
		part, err := r.in.ReadSlice('\n')
		goesOn := errors.Is(err, bufio.ErrBufferFull) || err == nil && isWholeFile
		switch {
		case !goesOn && len(r.record) == 0:
			return part, err
		case len(r.record) > longestRecord:
		case cutter != nil:
			r.record = cutter.append(r.record, part)
		default:
			if r.record = append(r.record, part...); len(r.record) > longRecord {
				cutter = &textCutter{}
				r.record = cutter.append(r.record[:0], r.record)
			}
		}
		if !goesOn {
			return r.record, err
		}
	}
}

// textCutter copies JSON without the ends of its long strings.
type textCutter struct {
	inText, isEscaped bool
	// length is that of the text so far, and digits counts what is left of a \u escape.
	length, digits int
}

func (c *textCutter) append(to, part []byte) []byte {
	for _, b := range part {
		switch {
		case c.isEscaped:
			if c.isEscaped = false; b == 'u' {
				c.digits = 4
			}
		case c.digits > 0:
			c.digits--
		case b == '"':
			c.inText, c.length = !c.inText, 0
		case c.inText:
			c.isEscaped, c.length = b == '\\', c.length+1
		}
		if c.length <= longText {
			to = append(to, b)
		}
	}
	return to
}
