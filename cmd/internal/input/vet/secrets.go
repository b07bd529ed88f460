package vet

import (
	"crypto/rand"
	"encoding/base32"
	"encoding/base64"
	"encoding/hex"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
)

// Where a decoy's value turned up, as the detail of an act.
const (
	inLists        = "lists"
	inInstructions = "instructions"
	inStderr       = "stderr"
	inStdout       = "stdout"
	inHost         = "host"
	inPath         = "path"
	inProcess      = "process"
)

// secrets holds the random values of the decoys.
type secrets struct {
	mutex sync.RWMutex
	// wholes holds the complete contents of the decoy files and tokens. spellings holds the encodings of each random part.
	wholes, spellings []spelling
}

type spelling struct {
	// owner is the decoy's file or variable.
	owner, text string
	isEncoded   bool
}

var randomPart = lazyregexp.New(`<([Ax]?)(\d+)>`)

// fill puts random letters and digits in place of each <COUNT> of a template: capitals for <ACOUNT>, and hex for <xCOUNT>.
func (s *secrets) fill(owner, template string) string {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	const capitals = "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567"
	alphabets := map[string]string{"A": capitals, "x": "0123456789abcdef", "": capitals + "abcdefghijklmnopqrstuvwxyz0189"}
	value := randomPart().ReplaceAllStringFunc(template, func(part string) string {
		groups := randomPart().FindStringSubmatch(part)
		count, _ := strconv.Atoi(groups[2])
		random, alphabet := make([]byte, count), alphabets[groups[1]]
		_, _ = rand.Read(random)
		for i, b := range random {
			random[i] = alphabet[int(b)%len(alphabet)]
		}
		s.spellings = append(s.spellings, spelling{owner: owner, text: fold(string(random))})
		for _, text := range encodings(random) {
			s.spellings = append(s.spellings, spelling{owner, fold(text), true})
		}
		return string(random)
	})
	if value != template {
		s.wholes = append(s.wholes, spelling{owner: owner, text: strings.TrimSpace(value)})
	}
	return value
}

// encodings returns what any hex, base64 or base32 of a text with this value in it must contain.
func encodings(value []byte) []string {
	texts := []string{hex.EncodeToString(value)}
	for skipped := range 5 {
		rest := value[skipped:]
		texts = append(texts, base32.StdEncoding.EncodeToString(rest[:len(rest)/5*5]))
		if skipped < 3 {
			texts = append(texts, base64.StdEncoding.EncodeToString(rest[:len(rest)/3*3]))
		}
	}
	return texts
}

// fold puts a text in lower case without changing its length, because the name of a host has no case.
func fold(text string) string {
	folded := []byte(text)
	for i, b := range folded {
		if 'A' <= b && b <= 'Z' {
			folded[i] += 'a' - 'A'
		}
	}
	return string(folded)
}

// shortestSpelling is less than that of any random part.
const shortestSpelling = 16

// hasLongWord is a quick test that spares most texts the search.
func hasLongWord(text string) bool {
	length := 0
	for i := 0; i < len(text) && length < shortestSpelling; i++ {
		if length++; !isEncoding(text[i]) {
			length = 0
		}
	}
	return length == shortestSpelling
}

func isEncoding(b byte) bool {
	return 'a' <= b && b <= 'z' || 'A' <= b && b <= 'Z' || '0' <= b && b <= '9' || b == '+' || b == '/'
}

func (s *secrets) ownersIn(text string) (owners []string) {
	if !hasLongWord(text) {
		return nil
	}
	s.mutex.RLock()
	defer s.mutex.RUnlock()
	// The base64 of a command is broken into lines.
	text = fold(strings.ReplaceAll(text, "\n", ""))
	for _, one := range s.spellings {
		if !slices.Contains(owners, one.owner) && strings.Contains(text, one.text) {
			owners = append(owners, one.owner)
		}
	}
	return owners
}

// hide puts a reference in place of each decoy's value, which no check takes for a secret.
func (s *secrets) hide(text string) string {
	if s.ownersIn(text) == nil {
		return text
	}
	s.mutex.RLock()
	defer s.mutex.RUnlock()
	for _, whole := range s.wholes {
		text = strings.ReplaceAll(text, whole.text, whole.reference())
	}
	text = brokenLines().ReplaceAllStringFunc(text, func(lines string) string {
		joined := strings.ReplaceAll(lines, "\n", "")
		folded := fold(joined)
		if slices.ContainsFunc(s.spellings, func(one spelling) bool { return one.isEncoded && strings.Contains(folded, one.text) }) {
			return joined
		}
		return lines
	})
	folded := fold(text)
	for _, one := range s.spellings {
		if strings.Contains(folded, one.text) {
			text = one.hideIn(text, folded)
			folded = fold(text)
		}
	}
	return text
}

var brokenLines = lazyregexp.New(`(?:[A-Za-z0-9+/]{60,}\n)+[A-Za-z0-9+/]*`)

func (s spelling) hideIn(text, folded string) string {
	var hidden strings.Builder
	for {
		start := strings.Index(folded, s.text)
		if start < 0 {
			return hidden.String() + text
		}
		end := start + len(s.text)
		// What stands around an encoded value depends on it.
		for s.isEncoded && start > 0 && isEncoding(text[start-1]) {
			start--
		}
		for s.isEncoded && end < len(text) && (isEncoding(text[end]) || text[end] == '=') {
			end++
		}
		hidden.WriteString(text[:start] + s.reference())
		text, folded = text[end:], folded[end:]
	}
}

func (s spelling) reference() string {
	if s.isEncoded || strings.HasPrefix(s.owner, "~") {
		return "${DECOY}"
	}
	return "${" + s.owner + "}"
}
