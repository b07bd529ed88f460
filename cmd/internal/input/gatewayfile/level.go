package gatewayfile

// Level says how far tools are trimmed: "essential", or one of Spine's numbers.
type Level string

// UnmarshalText takes a number as well as a name.
func (l *Level) UnmarshalText(text []byte) error {
	*l = Level(text)
	return nil
}

func (l Level) isKnown() bool { return l == "essential" || len(l) == 1 && l >= "0" && l <= "3" }
