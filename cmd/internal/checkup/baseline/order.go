package baseline

import (
	"bytes"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsondiff"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
	"github.com/mcp-checkup/mcp-checkup/engine/identifier"
	"github.com/mcp-checkup/mcp-checkup/engine/mask"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

const (
	memberShape = `\w+(?:[.:/-]\w+)*`
	listShape   = memberShape + `(?:['"\x60]?, ?['"\x60]?` + memberShape + `)+`
)

var (
	member     = lazyregexp.New(memberShape)
	listInText = lazyregexp.New(listShape)
	sentence   = lazyregexp.New(`(?s).+?(?:[.!?]\s|$)`)
	// Numbers are coordinates, sizes or ranges, and "-date" or "date desc" is a key to sort by.
	setMember = lazyregexp.New(`^[A-Za-z_]\w*(?:[.:/-]\w+)*$`)
	direction = lazyregexp.New(`(?i)[.:_-](?:asc|desc)(?:ending)?$`)
	orderWord = lazyregexp.New(`(?i)\b(?:(?:re)?order|sort|rank|priorit|preced|prefer|fall ?back|sequen|pipeline|chain|group ?by)|` +
		`\b(?:then|before|after|steps?|stages?|args|argv|commands?|languages?|locales?|csv|tsv|as columns|tuples?|tried|in turn)\b`)
	// These words give a meaning to the position in a list, even in an enum.
	placeWord = lazyregexp.New(`(?i)\b(?:first|last|earlier|later|(?:left|right)most|respective|position|(?:low|high)(?:est)? to)`)

	// No list of words could name every kind of order in every language. So a list counts as a set only if there is a sign of that.
	setName   = lazyregexp.New(`(?i)^(?:(?:in|ex)cluded?s?(?: \w+)?|expand|scopes|tags|labels)$`)
	partsName = lazyregexp.New(`(?i)\b(?:fields|properties|attributes|columns|select)$`)
	selection = lazyregexp.New(`(?i)\bto (?:return|include|exclude|retrieve|fetch|expand)\b`)
	offer     = lazyregexp.New(`(?i)\b(?:(?:one|any|more) of|options|choices|values|valid|allowed|available|supported)\b`)
	byDefault = lazyregexp.New(`(?i)\bdefault`)
	filter    = lazyregexp.New(`(?i)\bto filter (?:by|on)\b|^filter by\b`)
	tagging   = lazyregexp.New(`(?i)\b(?:tags|labels|scopes) to (?:add|apply|assign|attach|remove|request)\b`)
	anyOrder  = lazyregexp.New(`(?i)\border(?:ing)? (?:does(?: not|n.t) matter|is (?:irrelevant|ignored|not (?:important|significant)))|` +
		`\bin (?:any|no particular) order\b|\bunordered\b`)
	// A description that only names the members, or quotes the default.
	bareList = lazyregexp.New(`(?i)^(?:(?:an?|the|optional|comma.separated|(?:list|set|array) of) )*` +
		`(?:\w+(?: names)?)?\s*(?:$|[.:(]|, comma)`)

	example    = lazyregexp.New(`(?i)\b(?:such as|e\.g\.|for example)[^.)]*`)
	roles      = lazyregexp.New(`(?i)\b(?:and|versus|vs|pairs?|followed by|ax[ie]s|second|overrid\w+|shadows?|wins)\b|, the\b`)
	searchPath = lazyregexp.New(`(?i)\b(?:dirs?|director(?:y|ies)|folders?|paths?|roots?)\b`)
	// The tool speaks of a place in a list that it does not name.
	someOrder = lazyregexp.New(`(?i)\b(?:first|last|earlier|later) (?:ones?|entr(?:y|ies)|elements?|values?|of|is|wins)\b|` +
		`\border (?:matters|given|listed|is (?:important|significant))|\b(?:given|listed|specified) order\b|\bin order(?:[.,;]|$)`)
)

// inPinnedOrder returns the server with the pinned form of each field that differs only in the order of a set.
// A server that builds its schemas from a hash set changes that order at every start.
func (s Server) inPinnedOrder(pinned Server) Server {
	s.Tools = maps.Clone(s.Tools)
	for name, now := range s.Tools {
		was := pinned.Tools[name]
		fields := reorderedFields(was, now)
		if fields == nil {
			continue
		}
		now.Definition, now.FieldHashes = maps.Clone(now.Definition), maps.Clone(now.FieldHashes)
		for _, field := range fields {
			now.Definition[field], now.FieldHashes[field] = was.Definition[field], was.FieldHashes[field]
		}
		if maps.Equal(was.FieldHashes, now.FieldHashes) {
			s.TotalAnthropic += was.Tokens - now.Tokens
			now = was
		}
		s.Tools[name] = now
	}
	return s
}

func reorderedFields(was, now Tool) (fields []string) {
	if was.FieldHashes == nil || now.FieldHashes == nil || maps.Equal(was.FieldHashes, now.FieldHashes) {
		return nil
	}
	before, after := withSortedSets(was), withSortedSets(now)
	for field, value := range before {
		// Where the stored values are alike, the hashes differ for something that they do not show.
		if reflect.DeepEqual(value, after[field]) &&
			!reflect.DeepEqual(jsondiff.Decode(was.Definition[field]), jsondiff.Decode(now.Definition[field])) {
			fields = append(fields, field)
		}
	}
	return fields
}

// withSortedSets leaves out a field with a masked value or a repeated key, as either could hide a change.
func withSortedSets(tool Tool) map[string]any {
	fields := map[string]any{}
	known := sets{choices: map[listed]bool{}, defaults: map[listed]bool{}, ordered: wordsNearOrder(tool.Definition["description"])}
	about, _ := jsondiff.Decode(tool.Definition["description"]).(string)
	known.hasSomeOrder = someOrder().MatchString(about)
	for field, raw := range tool.Definition {
		var value any
		if !bytes.Contains(raw, []byte(mask.Placeholder)) && json.Unmarshal(raw, &value, jsondiff.ExactNumbers) == nil && value != nil {
			fields[field] = value
		}
	}
	for _, visit := range []func(string, map[string]any){known.sortKeywords, known.sortDescription} {
		eachSchema("", fields["input_schema"], visit)
		eachSchema("", fields["output_schema"], visit)
	}
	known.sortDescription("", fields)
	return fields
}

// eachSchema visits every schema, with the name of the property that it describes.
func eachSchema(name string, value any, visit func(name string, schema map[string]any)) {
	switch value := value.(type) {
	case []any:
		for _, inner := range value {
			eachSchema(name, inner, visit)
		}
	case map[string]any:
		visit(name, value)
		for keyword, inner := range value {
			switch keyword {
			case "properties", "patternProperties", "$defs", "definitions", "dependentSchemas":
				named, _ := inner.(map[string]any)
				for name, schema := range named {
					eachSchema(name, schema, visit)
				}
			case "items", "prefixItems", "additionalProperties", "propertyNames", "contains",
				"anyOf", "oneOf", "allOf", "not", "if", "then", "else":
				eachSchema(name, inner, visit)
			}
		}
	}
}

// sets collects the unordered lists in a tool's schemas.
type sets struct {
	choices, defaults map[listed]bool
	hasSomeOrder      bool
	// ordered holds the word stems of the sentences in the tool's description that speak of an order.
	ordered map[string]bool
}

// listed is a set, written as its sorted members with commas between them. Its owner is a parameter's name, or "" for the tool.
type listed struct{ owner, members string }

func remember(known map[listed]bool, name string, members []string) {
	known[listed{name, keyOfSet(members)}], known[listed{"", keyOfSet(members)}] = true, true
}

func wordsNearOrder(description sdk.RawJSON) map[string]bool {
	text, _ := jsondiff.Decode(description).(string)
	words := map[string]bool{}
	for _, one := range sentence().FindAllString(text, -1) {
		if speaksOfOrder(one) {
			for _, word := range member().FindAllString(strings.ToLower(one), -1) {
				for part := range strings.FieldsSeq(spaced(word)) {
					words[stem(part)] = true
				}
			}
		}
	}
	return words
}

func spaced(name string) string {
	return strings.ToLower(strings.NewReplacer("_", " ", "-", " ").Replace(identifier.Separate(name, " ")))
}

// stem is the same for a noun and its plural.
func stem(word string) string { return strings.TrimRight(word, "seiy") }

func keyOfSet(members []string) string {
	return strings.Join(slices.Sorted(slices.Values(members)), ",")
}

func (s sets) sortKeywords(name string, schema map[string]any) {
	sorted := func(list []any) (members []string) {
		slices.SortStableFunc(list, func(a, b any) int { return strings.Compare(jsondiff.Spell(a), jsondiff.Spell(b)) })
		return spellEach(list)
	}
	for _, keyword := range []string{"required", "type"} {
		list, _ := schema[keyword].([]any)
		sorted(list)
	}
	// Labels, as in enumNames, go with the values by position.
	isLabels := func(keyword string) bool {
		return keyword != "enum" && strings.Contains(strings.ToLower(keyword), "enum")
	}
	description, _ := schema["description"].(string)
	list, isList := schema["enum"].([]any)
	if isList && !slices.ContainsFunc(slices.Collect(maps.Keys(schema)), isLabels) && !placeWord().MatchString(withoutLists(description)) {
		remember(s.choices, name, sorted(list))
	}
	if schema["default"] == nil || !s.takesASet(name, description) {
		return
	}
	switch value := schema["default"].(type) {
	case string:
		if members := strings.Split(strings.ReplaceAll(value, ", ", ","), ","); isSet(members) {
			schema["default"] = keyOfSet(members)
			remember(s.defaults, name, members)
		}
	case []any:
		if _, isTuple := schema["items"].([]any); !isTuple && schema["prefixItems"] == nil && isSet(spellEach(value)) {
			remember(s.defaults, name, sorted(value))
		}
	}
}

func (s sets) takesASet(name, description string) bool {
	words := spaced(name)
	isOrdered := func(word string) bool { return s.ordered[stem(word)] }
	switch text := words + " " + withoutLists(example().ReplaceAllString(description, "")); {
	case s.hasSomeOrder, slices.ContainsFunc(strings.Fields(words), isOrdered), speaksOfOrder(words + " " + description):
		return false
	case anyOrder().MatchString(description):
		return true
	case roles().MatchString(text), searchPath().MatchString(text) && !strings.HasPrefix(words, "exclude"):
		return false
	}
	isBare, selects := bareList().MatchString(description), selection().MatchString(description)
	if partsName().MatchString(words) {
		// Fields of an index or a key have an order.
		return selects || isBare && words == "fields" && strings.Contains(strings.ToLower(description), "of field")
	}
	return filter().MatchString(description) || setName().MatchString(words) && (isBare || selects || tagging().MatchString(description))
}

func spellEach(list []any) (members []string) {
	for _, value := range list {
		members = append(members, jsondiff.Spell(value))
	}
	return members
}

func isSet(members []string) bool {
	return len(slices.Compact(slices.Sorted(slices.Values(members)))) == len(members) &&
		!slices.ContainsFunc(members, func(one string) bool { return !setMember().MatchString(one) || direction().MatchString(one) })
}

func speaksOfOrder(text string) bool {
	text = withoutLists(anyOrder().ReplaceAllString(text, ""))
	return orderWord().MatchString(text) || placeWord().MatchString(text)
}

// withoutLists drops the members of lists, since a field may be called "priority".
func withoutLists(text string) string {
	return strings.ReplaceAll(listInText().ReplaceAllStringFunc(text, func(list string) string {
		if members := member().FindAllString(list, -1); strings.Contains(list, ", ") { // either end may belong to a clause
			return members[0] + " " + members[len(members)-1]
		}
		return " "
	}), "_", " ")
}

// sortDescription sorts the lists that offer the owner's choices, or quote its default.
func (s sets) sortDescription(name string, owner map[string]any) {
	text, isText := owner["description"].(string)
	if !isText || placeWord().MatchString(withoutLists(text)) {
		return
	}
	owner["description"] = sentence().ReplaceAllStringFunc(text, func(one string) string {
		known := s.choices
		switch {
		case speaksOfOrder(one):
			return one
		case byDefault().MatchString(one):
			known = s.defaults
		case !offer().MatchString(one):
			return one
		}
		return listInText().ReplaceAllStringFunc(one, func(list string) string { return sortList(list, name, known) })
	})
}

func sortList(list, owner string, known map[listed]bool) string {
	members := member().FindAllString(list, -1)
	// A comma of the sentence may join a word to either end.
	for _, inner := range [][]string{members, members[1:], members[:len(members)-1], members[1 : len(members)-1]} {
		if known[listed{owner, keyOfSet(inner)}] {
			slices.Sort(inner)
			break
		}
	}
	next := -1
	return member().ReplaceAllStringFunc(list, func(string) string { next++; return members[next] })
}
