//go:build !linux && !darwin

package journal

import "errors"

func exchangeNames(_, _ string) error { return errors.ErrUnsupported }

func renameExclusive(_, _ string) error { return errors.ErrUnsupported }

func copyAttributes(_, _ string) {}
