package schema

import "testing"

func TestReadPattern(t *testing.T) {
	for want, patterns := range map[patternTraits][]string{
		{}: {`^[a-z0-9_-]{1,64}?$`, `[\w\-.]+\/`, `[\x00-\x1f]`, `\\1`,
			`[(?=]`, `(?:a|)*`, `[\uD83D\uDE00-\uD83D\uDE4F]`, `[masked]**`},
		{isBroken: true}:                {`[z-a]`, `[\x7f-\n]`, `a{2,1}`, `*.go`, `a**`, `^*`, `a|+`, `(?)`, `(a`, `a)`, `[a`},
		{isForeign: true}:               {`(?P<n>a)`, `(?i)a`, `a++`, `\Aa`, `a\-b`, `[\w-.]`, `a{,2}`, `[\000-\037]`},
		{unportable: "a backreference"}: {`(a)\1`},
		{unportable: "a named group"}:   {`(?<n>a)\k<n>`},

		{unportable: "a backreference", isForeign: true}: {`(a)\2`, `\k<n>`},
	} {
		for _, pattern := range patterns {
			if got := readPattern(pattern); got != want {
				t.Errorf("%s: got %+v, want %+v", pattern, got, want)
			}
		}
	}
}
