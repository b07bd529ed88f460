package mask

import "strings"

var (
	variable  = lazy(`^[!&*]*[A-Za-z_$][\w$]*(?:(?:\??\.|::|->)[A-Za-z_$][\w$]*)*[!?]?$`)
	call      = lazy(`^[!&*]*[A-Za-z_$][\w$.:>?-]*[(\[{<]|^[(\[{<=]|^[^\w]{1,3}$|^[!&*|-][(\[]`)
	receiver  = lazy(`^(?:self|this|cls|os|process|args|opts|options|config|settings|env|var|[a-z_$])\.`)
	lowerWord = lazy(`^[a-z]+$`)
	// What a manual writes in the place of a URL's password.
	passwordField = lazy(`^(?i:pass|passwd|password|pwd)$`)
	// A minifier's true or false, a private field, a pattern, a type of Go, and the scheme of a signed request.
	sourceText = lazy(`^(?:![01]|(?:this|self)\.#\w+|\\[wdsS][+*].*|\*[a-z]\w*\.[A-Z][A-Za-z]+|` +
		`AWS4-[A-Z0-9-]+|[a-z]\.\w+;(?:break|return))$`)
	// Capitalised words with a number among them, as in PKCS7PrivateKeyTypes.
	typeName = lazy(`^(?:[A-Z]+\d+)?(?:[A-Z][a-z]{2,}\d*)+(?:Types?|Schema|Key|Options|Config|Params|Provider)$`)
	// A variable that is named for what it holds, as in hashed_password.
	secretVariable = lazy(`^[a-z_]+(?:_(?:password|passwd|secret|token|key)|Password|Secret|Token|Key)$`)
	sizedType      = lazy(`(?i)(?:int|float|base|utf|bytes|sha|b|[uif])(?:8|16|32|64|128|256|512)(?:$|[A-Z_]{3})`)
)

// isCodeOrProse judges a value without quotes. The rest of its line is after.
func (a assignment) isCodeOrProse(value, after string) bool {
	after = strings.TrimSpace(after)
	isTight, hasDigit := a.operator == "=", hasDigit(value)
	isSetting := isTight && a.name == strings.ToUpper(a.name)
	switch {
	case scheme().MatchString(value):
		return lowerWord().MatchString(value[strings.LastIndex(value, " ")+1:]) && after != "" && !strings.ContainsAny(after[:1], `"'`)
	case call().MatchString(value):
		return !isSetting || !hasDigit || value[0] == '='
	case strings.ContainsAny(a.operator, `"'`) && strings.Trim(value, "0123456789.-+eE") == "": // a number in JSON
		return true
	case strings.Trim(value, "0123456789") == "":
		return !isTight && (len(value) < 4 || after != "")
	case !variable().MatchString(value):
		return !isTight && !hasDigit && after != "" && after[0] != '#'
	case receiver().MatchString(value):
		return true
	case strings.HasSuffix(strings.ToLower(value), lettersOf(a.name)) && a.operator == ": " && value[0] < 'a': // a type, as in key: RSAKey
		return true
	case a.origin == inResult && !isSetting && (secretVariable().MatchString(value) || typeName().MatchString(value)):
		return true
	case a.name == "PWD" && !hasDigit && !strings.Contains(a.before+after, ";"): // the working directory
		return true
	case turns(value) >= 5: // more than in an identifier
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
	return !isAlone || !lowerWord().MatchString(strings.TrimSuffix(value, "!")) || strings.Contains(a.operator, "=") && a.before != ""
}
