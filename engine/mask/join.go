package mask

import "slices"

// Join returns a masker that knows the values of all of these.
func Join(maskers ...*Masker) *Masker {
	joined := &Masker{}
	for _, m := range maskers {
		joined.secrets, joined.private = append(joined.secrets, m.secrets...), append(joined.private, m.private...)
	}
	slices.Sort(joined.secrets)
	slices.Sort(joined.private)
	return &Masker{secrets: slices.Compact(joined.secrets), private: slices.Compact(joined.private)}
}
