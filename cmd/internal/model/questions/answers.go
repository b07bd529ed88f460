package questions

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/model/llm"
	"github.com/mcp-checkup/mcp-checkup/engine/textfile"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// Answers holds what was answered before. The zero value keeps them only in memory.
//
// The file gets one line for each answer as it comes, so that an interruption loses nothing that was paid for.
type Answers struct {
	path, lastModel string
	mutex           sync.Mutex
	byKey           map[string]entry
	// refusals are not in the file yet.
	refusals []entry
}

type entry struct {
	// Key is a hash of the model and the whole question.
	Key    string     `json:"key"`
	Model  string     `json:"model"`
	Host   string     `json:"host"`
	Query  string     `json:"query"`
	Answer llm.Answer `json:"answer"`
	// Failure stands in for the answer. The question is asked again where that can be done.
	Failure string `json:"failure,omitempty"`
}

// Open reads a file, which need not exist yet, and keeps new answers there.
func (a *Answers) Open(path string) error {
	a.path, a.byKey, a.lastModel = path, nil, ""
	return a.Read(path)
}

// LastModel returns the model of the last answer that was read, or "".
func (a *Answers) LastModel() string { return a.lastModel }

// Read adds the answers of a file, which need not exist. A line that was cut off is passed over.
func (a *Answers) Read(path string) error {
	text, err := textfile.Read(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	const start = `{"key":`
	isOurs := false
	for line := range bytes.Lines(text) {
		var stored entry
		if line = bytes.TrimSpace(line); jsonio.Decode(line, &stored) == nil && stored.Key != "" {
			a.remember(stored)
			a.lastModel, isOurs = stored.Model, true
		} else if !isOurs && !bytes.HasPrefix(line, []byte(start)) && !bytes.HasPrefix([]byte(start), line) {
			fault := errors.New("this is not a file of a model's answers, and was left as it is; name another")
			return &textfile.Error{Path: path, Err: fault}
		}
	}
	return err
}

func (a *Answers) remember(next entry) {
	if a.byKey == nil {
		a.byKey = map[string]entry{}
	}
	if _, isKnown := a.byKey[next.Key]; !isKnown || next.Failure == "" {
		a.byKey[next.Key] = next
	}
}

func (a *Answers) find(key string) (entry, bool) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	stored, isKnown := a.byKey[key]
	return stored, isKnown
}

func (a *Answers) add(next entry) error {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	if a.remember(next); next.Answer.Refusal != "" {
		a.refusals = append(a.refusals, next)
		return nil
	}
	return a.write(next.line())
}

// SettleRefusals stores a counter's refusals if they have proved to be a tool's fault. Other refusals may be temporary, and are forgotten.
func (a *Answers) SettleRefusals(areOfTools bool) error {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	var lines []byte
	for _, refusal := range a.refusals {
		lines = append(lines, refusal.line()...)
	}
	if a.refusals = nil; !areOfTools || lines == nil {
		return nil
	}
	return a.write(lines)
}

// line starts with its line break, which also ends an earlier line that was cut off. It is ASCII, which cannot be cut inside a character.
func (e entry) line() []byte { return append([]byte("\n"), asASCII(jsonio.Encode(e))...) }

// write appends a line. With nil it only tests that the file can be written, before anything is paid for.
func (a *Answers) write(line []byte) error {
	if a.path == "" {
		return nil
	}
	if info, err := os.Lstat(a.path); err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("cannot keep the answers in %s: it is a link or no regular file; name another", a.path)
	}
	err := os.MkdirAll(filepath.Dir(a.path), 0o755)
	var file *os.File
	if err == nil {
		file, err = os.OpenFile(a.path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o644)
	}
	if err == nil {
		_, err = file.Write(line)
		err = errors.Join(err, file.Close())
	}
	if err != nil {
		return fmt.Errorf("cannot keep the answers: %w; check the folder's permissions and free space", err)
	}
	return nil
}

func asASCII(value sdk.RawJSON) (escaped []byte) {
	for _, r := range string(value) {
		if r < utf8.RuneSelf {
			escaped = append(escaped, byte(r))
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			escaped = fmt.Appendf(escaped, `\u%04x`, unit)
		}
	}
	return escaped
}
