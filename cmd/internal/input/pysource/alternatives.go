package pysource

import "strings"

const (
	alternativeBreak = "\n\n"
	maxAlternatives  = 16
)

// anyOf is an unknown value that may be one of these. It keeps their text, because a model may get to read any of them.
func (r *reader) anyOf(values ...value) value {
	all := ""
	for _, v := range values {
		text, _, _ := textOf(v)
		r.spend((len(all) + len(text)) / bytesPerStep)
		switch {
		case strings.HasPrefix(text, all):
			all = text
		case !strings.HasPrefix(all, text) && !strings.HasSuffix(all, text):
			all += alternativeBreak + text[sharedSentences(all, text):]
		}
	}
	return unless(all == "" || len(all) > maxText, oneOf(all))
}

// sharedSentences returns the length of the whole sentences with which both texts start.
// Repeating them would double a text at each condition that adds to it.
func sharedSentences(a, b string) (length int) {
	for i := 1; i < min(len(a), len(b)) && a[i-1:i+1] == b[i-1:i+1]; i++ {
		if a[i-1:i+1] == ". " || a[i-1:i+1] == ".\n" || a[i-1:i+1] == alternativeBreak {
			length = i + 1
		}
	}
	return length
}

// entryOf returns d[key], which for an unknown key may be any entry.
func (r *reader) entryOf(d *dict, key value) value {
	if isKey(key) || len(d.keys) > maxAlternatives {
		return d.get(key)
	}
	return r.anyOf(r.valuesOf(d).items...)
}

// prose returns what is known of a description. A call outside the source, such as gettext, may give back a sentence that it got.
func (r *reader) prose(v value) value {
	if made, ok := v.(*record); ok {
		var sentences []value
		for _, arg := range made.args.positional {
			if text, _, _ := textOf(arg); strings.Contains(text, " ") {
				sentences = append(sentences, arg)
			}
		}
		r.attempt(func() { v = r.anyOf(sentences...) })
	}
	if texts, ok := v.(oneOf); ok {
		return partial(texts)
	}
	return v
}
