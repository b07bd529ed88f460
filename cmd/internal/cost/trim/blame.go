package trim

import (
	"bytes"
	"slices"
	"strings"
	"unicode"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/wire"
	"github.com/mcp-checkup/mcp-checkup/engine/jsontree"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

var (
	// plainBlame matches the wording of validators. It counts even beside a word such as "timeout", which may be a parameter's name.
	plainBlame = lazyregexp.New(`(?i)-32602|validation (?:error|fail)|(?:invalid|missing|unknown|unexpected|required|bad|` +
		`illegal)[ _](?:\w+ )?(?:argument|param|input|value|field|propert|type|format|enum)|must be (?:an?|one of|between|at|less|` +
		`greater|positive|in)\b|参数|引数|パラメータ`)
	otherCause = lazyregexp.New(`(?i)rate.?limit|too many requests|quota|timed out|time-?out (?:of|after|exceeded|error|while)|` +
		`timeouterror|(?:request|connect\w*|read|gateway|i/o) time-?out|deadline exceeded|\b(?:econn\w+|enotfound|etimedout|eai_again|` +
		`e\w+unreach)\b|getaddrinfo|connection (?:refused|reset|closed|error|aborted)|(?:not|to|cannot) connect|no such host|` +
		`name resolution|network (?:error|is)|unreachable|fetch failed|socket hang|certificate verif|unauthori[sz]ed|unauthenticated|` +
		`authentication|(?:api|access|auth)[ _-]?(?:key|token)|service unavailable|bad gateway|internal server error|(?:http|status|` +
		`code|error)\W{1,3}(?:401|429|50[0234])\b`)
	vagueBlame = lazyregexp.New(`(?i)\b(?:invalid|not (?:an? )?valid|malformed|arguments?|param(?:eter)?s?|required|must|expected|` +
		`unsupported|unrecogni[sz]ed|out of range|too (?:long|short|large|big|small)|exceeds|bad request|unprocessable|syntax error|` +
		`(?:not|to|cannot) parse|does not match|valueerror|(?:http|status|code|error)\W{1,3}(?:400|422))\b`)
	noSuchTool = lazyregexp.New(`(?i)unknown tool|tool \S+ not found`)
)

// An error states its cause at its start, so only that is searched. A very short name or value could occur in it by chance.
const (
	longestErrorRead = 4000
	shortestMention  = 3
)

// HasFailed is true for an error, and for a tool's result that is marked as one. It does not decode a result that cannot be.
func HasFailed(reply wire.Message) bool {
	return reply.Err() != nil ||
		bytes.Contains(reply.Result, []byte(`"isError"`)) && !bytes.Contains(reply.Result, []byte(`"isError":false`)) &&
			string(jsonio.ObjectOf(reply.Result)["isError"]) == "true"
}

// BlamesArguments reports whether a call of the original tool has failed on its arguments, as far as the reply tells.
func BlamesArguments(reply wire.Message, arguments, original sdk.RawJSON) bool {
	if !HasFailed(reply) {
		return false
	}
	text := errorText(reply)
	switch {
	case noSuchTool().MatchString(text):
		return false
	case reply.ErrorCode() == wire.CodeInvalidParams || plainBlame().MatchString(text):
		return true
	case otherCause().MatchString(text):
		return false
	}
	return vagueBlame().MatchString(text) || mentionsCall(text, arguments, original)
}

func errorText(reply wire.Message) string {
	fault, result := jsonio.ObjectOf(reply.Error), jsonio.ObjectOf(reply.Result)
	var blocks []jsonio.Object
	_ = jsonio.Decode(result["content"], &blocks)
	texts := []string{fault.Text("message"), string(fault["data"])}
	for _, block := range blocks {
		texts = append(texts, block.Text("text"))
	}
	text := strings.Join(append(texts, string(result["structuredContent"])), "\n")
	return text[:min(len(text), longestErrorRead)]
}

// mentionsCall looks for the name of a parameter and for a given value, which works in any language.
func mentionsCall(text string, arguments, original sdk.RawJSON) (isMentioned bool) {
	isBreak := func(r rune) bool {
		return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_'
	}
	words := strings.FieldsFunc(text, isBreak)
	look := func(wanted string) {
		if !isMentioned && len(wanted) >= shortestMention {
			isMentioned = strings.Contains(text, wanted) && (strings.ContainsFunc(wanted, isBreak) || slices.Contains(words, wanted))
		}
	}
	tool, _ := parseTool(original)
	for _, parameter := range inputOf(tool).Get("properties").Children {
		look(parameter.Key)
	}
	given, _ := parseTool(arguments)
	eachMember(&given, func(_, member *jsontree.Node) {
		for _, value := range slices.Concat([]jsontree.Node{*member}, member.Children) {
			if !value.IsNull() && !value.Is("true") && !value.Is("false") {
				look(value.Text)
			}
		}
	})
	return isMentioned
}
