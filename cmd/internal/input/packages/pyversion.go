package packages

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
)

var (
	pyVersionForm = lazyregexp.New(`^v?(?:(\d+)!)?(\d+(?:\.\d+)*)(?:[-_.]?(alpha|a|beta|b|preview|pre|c|rc)[-_.]?(\d*))?` +
		`(?:-(\d+)|[-_.]?(post|rev|r)[-_.]?(\d*))?(?:[-_.]?(dev)[-_.]?(\d*))?(?:\+[a-z0-9._-]+)?$`)
	pyClauseForm = lazyregexp.New(`^\s*(===|==|~=|!=|<=|>=|<|>)\s*([\w.*+!-]+)\s*$`)
)

// pyVersion is a version as PEP 440 defines it, without its local part.
type pyVersion struct {
	epoch   int
	release []int
	// suffix orders the versions of one release: the kind of pre-release, its number, the post-release and the development release.
	suffix [4]int
}

const pyFinal = 4

func parsePyVersion(text string) (version pyVersion, isValid bool) {
	parts := pyVersionForm().FindStringSubmatch(strings.ToLower(strings.TrimSpace(text)))
	if parts == nil {
		return version, false
	}
	number := func(digits string) int {
		value, _ := strconv.Atoi(digits) // none is zero, and too many are the largest
		return value
	}
	version = pyVersion{epoch: number(parts[1]), suffix: [4]int{pyFinal, number(parts[4]), -1, math.MaxInt}}
	for digits := range strings.SplitSeq(parts[2], ".") {
		version.release = append(version.release, number(digits))
	}
	if parts[5]+parts[6] != "" {
		version.suffix[2] = number(parts[5] + parts[7])
	}
	if parts[8] != "" {
		version.suffix[3] = number(parts[9])
	}
	switch {
	case parts[3] != "":
		version.suffix[0] = cmp.Or(strings.IndexByte("ab", parts[3][0])+1, 3)
	case parts[8] != "" && version.suffix[2] < 0:
		version.suffix[0] = 0
	}
	return version, true
}

func (v pyVersion) isPrerelease() bool { return v.suffix[0] != pyFinal || v.suffix[3] != math.MaxInt }

// first returns so many numbers of the release, filled up with zeros.
func (v pyVersion) first(count int) []int {
	return slices.Concat(v.release, make([]int, count))[:count]
}

func (v pyVersion) compare(other pyVersion) int {
	count := max(len(v.release), len(other.release))
	return cmp.Or(cmp.Compare(v.epoch, other.epoch), slices.Compare(v.first(count), other.first(count)),
		slices.Compare(v.suffix[:], other.suffix[:]))
}

// pyAllows says whether a version fits a specifier, such as ">=3.10,<4". One that cannot be read allows nothing.
func pyAllows(specifier, text string) bool {
	version, isValid := parsePyVersion(text)
	for clause := range strings.SplitSeq(specifier, ",") {
		if strings.TrimSpace(clause) == "" {
			continue
		}
		parts := pyClauseForm().FindStringSubmatch(clause)
		if parts == nil || !isValid || !version.fits(parts[1], parts[2]) {
			return false
		}
	}
	return true
}

func (v pyVersion) fits(operator, text string) bool {
	text, isPrefix := strings.CutSuffix(text, ".*")
	bound, isValid := parsePyVersion(text)
	if !isValid {
		return false
	}
	shares := func(count int) bool {
		return v.epoch == bound.epoch && slices.Equal(v.first(count), bound.first(count))
	}
	order, isSameRelease := v.compare(bound), shares(max(len(v.release), len(bound.release)))
	isEqual := order == 0 || isPrefix && shares(len(bound.release))
	switch operator {
	case "!=":
		return !isEqual
	case "~=":
		return order >= 0 && shares(len(bound.release)-1)
	case "<=":
		return order <= 0
	case ">=":
		return order >= 0
	case "<":
		return order < 0 && (!isSameRelease || bound.isPrerelease() || !v.isPrerelease())
	case ">":
		return order > 0 && (!isSameRelease || bound.suffix[2] >= 0 || bound.isPrerelease() || v.suffix[2] < 0)
	}
	return isEqual
}

func isPyExact(specifier string) bool {
	return strings.HasPrefix(specifier, "==") && !strings.ContainsAny(specifier, "*,")
}
