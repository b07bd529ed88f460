package questions

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/model/llm"
)

// keyer tells questions apart. A list of tools is hashed once, as thousands of questions may share it.
type keyer struct {
	model string
	lists map[listID]listFacts
}

type listID struct {
	first *llm.Tool
	count int
}

type listFacts struct {
	hash [sha256.Size]byte
	size int
}

// describe returns a question's key, and its size in bytes.
func (k keyer) describe(question llm.Question) (key string, size int) {
	var list listFacts
	if len(question.Tools) > 0 {
		id := listID{&question.Tools[0], len(question.Tools)}
		if list = k.lists[id]; list.size == 0 {
			text := jsonio.Encode(question.Tools)
			list = listFacts{sha256.Sum256(text), len(text)}
			k.lists[id] = list
		}
	}
	question.Tools = nil
	text := jsonio.Encode(question)
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %x %s", k.model, list.hash, text))
	return hex.EncodeToString(sum[:16]), list.size + len(text)
}
