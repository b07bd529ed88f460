package guard

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/audit"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/guard/scrub"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// ScrubNote goes with a result that holds a placeholder.
const ScrubNote = "Note from the gateway: " + scrub.Placeholder + " in this result stands for a secret. " +
	"The real value is still at its source. " +
	"Never write that placeholder anywhere: change only the lines that do not hold it."

var errPlaceholder = fmt.Errorf("this call holds %s, which the gateway shows in place of a secret, "+
	"and would put that where the real value is. "+
	"Nothing was changed. Call again without it: edit only the lines that do not hold it, and do not rewrite the whole file. "+
	"If you mean only the word, use another. If the secret itself must move or change, ask the user to do that", scrub.Placeholder)

// placeholderForms finds it in JSON, URLs, HTML and regular expressions, and at each of the three offsets of base64.
var placeholderForms = lazyregexp.New(`(?:\[|%5[bB]|\\u005[bB]|&#91;|&#x5[bB];|&lbrack;|&lsqb;)REDACTED(?:\\*\]|%5[dD]|\\u005[dD]|&)|` +
	`W1JFREFDVEVEX|tSRURBQ1RFRF|bUkVEQUNURURd`)

// HoldsPlaceholder reports whether a value has the placeholder in any of its texts.
func HoldsPlaceholder(value sdk.RawJSON) bool {
	isNear := func(part string) bool { return bytes.Contains(value, []byte(part)) }
	return slices.ContainsFunc([]string{"REDACTED", "FREFD", "RURBQ", "kVEQU"}, isNear) && placeholderForms().Match(value)
}

// retyped finds the placeholder as a model may write it from memory.
var retyped = lazyregexp.New(`REDACTED|[\[<{*(]redacted[\]>}*)]|[\[<]Redacted[\]>]`)

func holdsRetyped(value sdk.RawJSON) bool {
	return bytes.Contains(bytes.ToLower(value), []byte("redacted")) && retyped().Match(value)
}

// NoteScrubbed remembers that a user was shown a placeholder.
func (u *Usage) NoteScrubbed(user string) { u.scrubbedFor.Store(user, nil) }

// hasScrubbedFor asks the audit too, since a conversation outlives a gateway.
func (g *Guard) hasScrubbedFor(user string) bool {
	if _, isKnown := g.usage.scrubbedFor.Load(user); isKnown || !g.file.Security.ScrubResponses {
		return isKnown
	}
	const longestConversation = 30 * 24 * time.Hour
	hasBeen, err := g.usage.Audit.HasHappened(audit.SecretDetected, user, time.Now().Add(-longestConversation))
	return hasBeen || err != nil
}

// checkPlaceholders refuses a call that would write a placeholder over a secret. People write the same word, as in code that masks
// a log, so it passes where it cannot be the gateway's: into files that have it already and hold no secret, or before any was shown.
func (g *Guard) checkPlaceholders(call *Call, paths []string) error {
	isExact := HoldsPlaceholder(call.Arguments)
	if !isExact && (paths == nil || !holdsRetyped(call.Arguments)) {
		return nil
	}
	var withWord, others int
	for _, path := range paths {
		content := readRegular(path)
		if _, secrets := g.Scrub(jsonio.Encode(string(content))); secrets != nil && (isExact || !retyped().Match(content)) {
			return errPlaceholder
		}
		if bytes.Contains(content, []byte(scrub.Placeholder)) {
			withWord++
		} else if content != nil {
			others++
		}
	}
	if isExact && (withWord == 0 || others > 0) && g.hasScrubbedFor(call.User) {
		return errPlaceholder
	}
	return nil
}

// readRegular returns nil for what is no regular file, as opening a pipe or a device could block.
func readRegular(path string) []byte {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	content, _ := os.ReadFile(path)
	return content
}
