package scrub

import (
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
)

var (
	identifier = lazyregexp.New(`^[!&*]*[A-Za-z_$][\w$]*(?:(?:\??\.|::|->)[A-Za-z_$][\w$]*)*[!?]?$`)
	call       = lazyregexp.New(`^[!&*]*[A-Za-z_$][\w$.:>?-]*[(\[{<]|^[(\[{<=]|^[^\w]{1,3}$|^[!&*|-][(\[]`)
	receiver   = lazyregexp.New(`^(?:self|this|cls|os|process|args|opts|options|config|settings|env|var|[a-z_$])\.`)
	plainWord  = lazyregexp.New(`^[a-z]+$`)
	sizedType  = lazyregexp.New(`(?i)(?:int|float|base|utf|bytes|sha|b|[uif])(?:8|16|32|64|128|256|512)(?:$|[A-Z_]{3})`)
)

// isCodeOrProse judges a value without quotes. The rest of its line is after.
func (a assignment) isCodeOrProse(value, after string) bool {
	after = strings.TrimSpace(after)
	isTight, hasDigit := a.operator == "=", strings.ContainsAny(value, "0123456789")
	isSetting := isTight && a.name == strings.ToUpper(a.name)
	switch {
	case scheme().MatchString(value):
		return plainWord().MatchString(value[strings.LastIndex(value, " ")+1:]) && after != "" && !strings.ContainsAny(after[:1], `"'`)
	case call().MatchString(value):
		return !isSetting || !hasDigit || value[0] == '='
	case strings.ContainsAny(a.operator, `"'`) && strings.Trim(value, "0123456789.-+eE") == "": // a number in JSON
		return true
	case strings.Trim(value, "0123456789") == "":
		return !isTight && (len(value) < 4 || after != "")
	case !identifier().MatchString(value):
		return !isTight && !hasDigit && after != "" && after[0] != '#'
	case receiver().MatchString(value):
		return true
	case strings.HasSuffix(strings.ToLower(value), lettersOf(a.name)) && a.operator == ": " && value[0] < 'a': // a type, as in key: RSAKey
		return true
	case isRandom(value):
		return false
	case isTight:
		inCall := strings.Count(a.before, "(") > strings.Count(a.before, ")") || a.before != "" && strings.TrimSpace(a.before) == ""
		return receiver().MatchString(a.name) || inCall && after != "" && strings.ContainsAny(after[:1], ",)")
	case receiver().MatchString(a.name) || strings.Contains(value, ".") || strings.Contains(a.operator, ":="):
		return true
	case hasDigit:
		return sizedType().MatchString(value) || after != "" && strings.ContainsAny(after[:1], ";)=|")
	}
	// A plain word is a password only in a line that is nothing but a setting.
	isAlone := after == "" && a.operator != " " && strings.Trim(a.before, " \t-") == ""
	return !isAlone || !plainWord().MatchString(strings.TrimSuffix(value, "!")) || strings.Contains(a.operator, "=") && a.before != ""
}

// isRandom reports whether letters and digits take more turns than they do in an identifier.
func isRandom(value string) bool {
	turns := 0
	for i := 1; i < len(value); i++ {
		if isDigit(value[i]) != isDigit(value[i-1]) {
			turns++
		}
	}
	return turns >= 5
}
