// Package lookalike finds names that are nearly, but not exactly, well-known ones.
package lookalike

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"

	"github.com/mcp-checkup/mcp-checkup/engine/internal/lazyregexp"
	"github.com/mcp-checkup/mcp-checkup/engine/internal/textfacts"
)

// Table is policies/known_names.yaml.
type Table struct {
	Brands      []string
	WordBrands  []string `yaml:"word_brands"`
	Packages    []string
	Domains     []string
	OtherBrands []string `yaml:"other_brands"`
	Servers     []string

	brands []brand
}

type brand struct {
	name, skeleton string
	anyEditCounts  bool
}

// ParseTable reads a table.
func ParseTable(source []byte) (*Table, error) {
	var table Table
	if err := yaml.Unmarshal(source, &table); err != nil {
		return nil, fmt.Errorf("table of known names: %w", err)
	}
	for i, name := range slices.Concat(table.Brands, table.WordBrands) {
		table.brands = append(table.brands, brand{name, skeleton(name), i < len(table.Brands)})
	}
	return &table, nil
}

var (
	similarShapes = strings.NewReplacer("0", "o", "1", "l", "i", "l", "3", "e", "5", "s", "rn", "m", "vv", "w")
	separators    = lazyregexp.New(`[-_.@/]+`)
)

// skeleton is the same for names that a hurried reader takes for each other.
func skeleton(name string) string { return similarShapes.Replace(textfacts.Fold(name)) }

// Brand returns the brand that a word of a name imitates, or "".
func (t *Table) Brand(name string) string {
	isSeparator := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	for word := range strings.FieldsFuncSeq(strings.ToLower(name), isSeparator) {
		if len(word) < 4 || slices.Contains(t.Brands, word) || slices.Contains(t.WordBrands, word) {
			continue
		}
		shape := skeleton(word)
		for _, brand := range t.brands {
			if len(shape) < len(brand.name)-2 || len(shape) > len(brand.name)+1 {
				continue
			}
			// A letter more or less at either end is as likely a plural, a version or another word.
			edit := editBetween(word, brand.name)
			isMisspelt := edit == inner || edit == outer && len(word) == len(brand.name)
			if shape == brand.skeleton || edit == slip || isMisspelt && brand.anyEditCounts {
				return brand.name
			}
		}
	}
	return ""
}

// Host returns the domain or brand that a host imitates, or "".
func (t *Table) Host(host string) string {
	labels := strings.Split(strings.TrimSuffix(strings.ToLower(host), "."), ".")
	own := strings.Join(labels[max(0, len(labels)-2):], ".")
	if slices.Contains(t.Domains, own) {
		return ""
	}
	for _, known := range t.Domains {
		edit := editBetween(own, known)
		isSubdomain := strings.Contains("."+strings.Join(labels, "."), "."+known+".")
		if isSubdomain || skeleton(own) == skeleton(known) || edit == slip || edit == inner && len(known) >= shortestEdited {
			return known
		}
	}
	return t.Brand(host)
}

// In a shorter domain, another letter often makes another firm's name.
const shortestEdited = 13

// Package returns the package that a name imitates, or "".
func (t *Table) Package(name string) string {
	owner := func(name string) string { return name[:max(0, strings.LastIndexByte(name, '/'))] }
	// PyPI takes these spellings for one name.
	spelled := func(name string) string {
		return strings.NewReplacer("_", "-", ".", "-").Replace(strings.ToLower(name))
	}
	for _, known := range t.Packages {
		if spelled(known) == spelled(name) && owner(name) == "" || owner(known) != "" && owner(known) == owner(name) {
			return "" // only its owner can publish there
		}
	}
	bare := func(name string) string { return skeleton(separators().ReplaceAllString(name, "")) }
	for _, known := range t.Packages {
		// Many honest servers are called BRAND-mcp, and another last letter makes another word: gis, timer.
		isUsualName := owner(known) != "" && name == strings.Replace(known[1:], "/mcp", "-mcp", 1)
		edit := editBetween(name, known)
		isOtherWord := edit == outer && name[0] == known[0] && len(name) >= len(known)
		if bare(name) == bare(known) && !isUsualName || edit != none && !isOtherWord {
			return known
		}
	}
	const shortestOwner = 9
	for _, known := range t.Packages {
		if len(owner(known)) >= shortestOwner &&
			(bare(owner(name)) == bare(owner(known)) || editBetween(owner(name), owner(known)) != none) {
			return owner(known)
		}
	}
	return ""
}

type edit int

const (
	none  edit = iota // they are equal, or more than one edit apart
	slip              // two neighbours swapped, or a letter doubled or not
	inner             // any other edit that keeps both ends
	outer
)

func editBetween(a, b string) edit {
	if len(a) < len(b) {
		a, b = b, a
	}
	i := 0
	for i < len(b) && a[i] == b[i] {
		i++
	}
	longer := len(a) - len(b)
	switch {
	case a == b || longer > 1:
		return none
	case longer == 0 && i+1 < len(a) && a[i] == b[i+1] && a[i+1] == b[i] && a[i+2:] == b[i+2:]:
		return slip
	case a[i+1:] != b[i+1-longer:]:
		return none
	case longer == 1 && i > 0 && a[i] == a[i-1]:
		return slip
	case i == 0 || i == len(a)-1:
		return outer
	}
	return inner
}
