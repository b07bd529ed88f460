package pysource

import (
	"strings"
	"unicode/utf8"
)

func (r *reader) textMethod(of value, name string, args arguments) value {
	text, whole, _ := textOf(of)
	r.spendOn(of)
	switch name {
	case "format":
		return r.format(of, args)
	case "join":
		return r.joinText(of, r.items(args.at(0)))
	case "split", "rsplit", "splitlines":
		return unless(!whole, r.split(text, name, args))
	}
	var words []string
	for _, arg := range args.positional {
		word, known := plain(arg).(string)
		if !known {
			return unless(name != "replace", partial(text))
		}
		words = append(words, word)
	}
	switch {
	case len(words) == 0:
		if convert := conversions[name]; convert != nil {
			return asText(convert(text), whole)
		}
	case len(words) == 2 && name == "replace":
		if strings.Count(text, words[0]) <= maxText/max(len(words[1]), 1) {
			return asText(strings.ReplaceAll(text, words[0], words[1]), whole)
		}
	case name == "startswith":
		return unless(!whole, strings.HasPrefix(text, words[0]))
	case name == "endswith":
		return unless(!whole, strings.HasSuffix(text, words[0]))
	case trimmers[name] != nil:
		r.spend(len(text) / bytesPerStep * len(words[0]))
		return asText(trimmers[name](text, words[0]), whole)
	}
	return nil
}

const whiteSpace = " \t\n\r\f\v"

var conversions = map[string]func(string) string{
	"strip":  strings.TrimSpace,
	"lstrip": func(text string) string { return strings.TrimLeft(text, whiteSpace) },
	"rstrip": func(text string) string { return strings.TrimRight(text, whiteSpace) },
	"lower":  strings.ToLower,
	"upper":  strings.ToUpper,
	"title":  titleCase,
	"capitalize": func(text string) string {
		_, size := utf8.DecodeRuneInString(text)
		return strings.ToUpper(text[:size]) + strings.ToLower(text[size:])
	},
}

var trimmers = map[string]func(string, string) string{
	"strip": strings.Trim, "lstrip": strings.TrimLeft, "rstrip": strings.TrimRight,
	"removeprefix": strings.TrimPrefix, "removesuffix": strings.TrimSuffix,
}

func (r *reader) joinText(separator value, all *list) value {
	out := &textBuilder{reader: r, partial: all.open || all.set && len(all.items) > 1}
	if all.open && len(all.items) == 0 {
		out.add(nil, "...")
	}
	for i, item := range all.items {
		if i > 0 {
			out.add(separator, "")
		}
		out.add(item, "...")
	}
	return out.value()
}

func (r *reader) split(text, method string, args arguments) value {
	separator, hasSeparator := args.at(0).(string)
	limit, limited := args.optional(1, "maxsplit").(int64)
	var parts []string
	switch {
	case args.open:
		return nil
	case method == "splitlines" && len(args.positional)+len(args.keywords.keys) == 0:
		for line := range strings.Lines(text) {
			parts = append(parts, strings.TrimRight(line, "\r\n"))
		}
	case hasSeparator && !limited:
		parts = strings.Split(text, separator)
	case hasSeparator && method == "split" && limit >= 0:
		parts = strings.SplitN(text, separator, int(min(limit, maxText))+1)
	case len(args.positional) == 0 && !limited && method != "splitlines":
		parts = strings.Fields(text)
	default:
		return nil
	}
	r.spend(len(parts))
	all := r.newList()
	for _, part := range parts {
		all.items = append(all.items, part)
	}
	return all
}
