package embed

import (
	"encoding/binary"
	"path/filepath"
	"testing"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/hometest"
)

func FuzzATensorHasItsShapeOrIsAnError(f *testing.F) {
	f.Add(`{"a": {"dtype": "F32", "shape": [2], "data_offsets": [1, 9]}}`, int8(0))
	path := filepath.Join(f.TempDir(), "model.safetensors")
	f.Fuzz(func(t *testing.T, header string, offBy int8) {
		length := binary.LittleEndian.AppendUint64(nil, uint64(len(header)+int(offBy)))
		file, err := readTensors(hometest.Write(t, path, string(length)+header+"0123456789"))
		if err != nil {
			return
		}
		if numbers := file.read("a", 2); len(numbers) != 2 && file.err == nil {
			t.Fatalf("got %v", numbers)
		}
	})
}

func FuzzATextGivesTokensWithinTheLimit(f *testing.F) {
	f.Add("Aa, é[MASK]語 b\xff", uint8(4))
	tokenizer := &wordPiece{ids: map[string]int{"a": 5, "##a": 6, ",": 7}, lower: true, stripAccents: true}
	for id, token := range specialTokens {
		tokenizer.ids[token] = id
	}
	f.Fuzz(func(t *testing.T, text string, room uint8) {
		ids := tokenizer.encode(text, 2+int(room))
		if len(ids) > 2+int(room) || ids[0] != tokenizer.ids["[CLS]"] || ids[len(ids)-1] != tokenizer.ids["[SEP]"] {
			t.Fatalf("got %v", ids)
		}
	})
}
