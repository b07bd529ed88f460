package textfile_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"testing"
	"unicode/utf8"

	"github.com/mcp-checkup/mcp-checkup/engine/textfile"
)

func FuzzReadJSONGivesJSONWithTheSameLines(f *testing.F) {
	for _, seed := range []string{
		"\ufeff{\"a\": [1,], /* \" */ \"b\": \"//\"} // end", "\xff\xfe[\x00]\x00", `{"a": secret}`, "/**/", `["\`, "[1]\r\n",
	} {
		f.Add([]byte(seed))
	}
	path := filepath.Join(f.TempDir(), "a.json")
	f.Fuzz(func(t *testing.T, data []byte) {
		if err := os.WriteFile(path, data, 0o600); err != nil {
			t.Fatal(err)
		}
		got, err := textfile.ReadJSON(path)
		text, _ := textfile.Decode(data)
		switch fault, isPlaced := errors.AsType[*textfile.Error](err); {
		case json.Valid(data) && utf8.Valid(data) && string(got) != string(data)+"\n":
			t.Errorf("standard JSON became %q, %v", got, err)
		case err != nil && (!isPlaced || fault.Path != path):
			t.Errorf("%v names no file", err)
		case err == nil && (!json.Valid(got) || len(got) != len(text)+1 ||
			bytes.Count(got, []byte("\n")) != bytes.Count(text, []byte("\n"))+1):
			t.Errorf("%q became %q", text, got)
		}
	})
}
