package measure

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/engine/jsontree"
	"github.com/mcp-checkup/mcp-checkup/engine/mask"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// Written mirrors engine.Written, which this package cannot import.
type Written struct {
	File         string
	Command, URL string
	Args         []string
	Env, Headers map[string]string
	Auth         map[string]string
	References   map[string]string
	Line         func(key, value string) int
}

// NoteWritten records where the configs hold secrets. None of their values is kept.
func (b *Builder) NoteWritten(files []Written) {
	shown, plain := len(b.server.Secrets), new(mask.Masker)
	for _, written := range files {
		line := append([]string{written.Command}, written.Args...)
		for i, matches := range plain.FindInArgs(line) {
			pointer := "/config/command"
			if i > 0 {
				pointer = "/config" + indexPointer("args", i-1)
			}
			b.noteInLaunch(shown, written.secrets(pointer, "", line[i], line[i], matches))
		}
		b.noteInLaunch(shown, written.secrets("/config/url", "", written.URL, written.URL, plain.FindInServerURL(written.URL)))
		for i, values := range []map[string]string{written.Env, written.Headers, written.Auth} {
			for _, name := range slices.Sorted(maps.Keys(values)) {
				pointer := "/config/" + []string{"env", "headers", "auth"}[i] + jsontree.KeyStep(b.masker.Text(name))
				assignment := name + "=" + values[name]
				for _, secret := range written.secrets(pointer, name, values[name], assignment, plain.FindInArg([]string{assignment}, 0)) {
					b.noteOnce(secret)
				}
			}
		}
	}
	// What is left was filled in, or stands behind our proxy's arguments.
	own := slices.IndexFunc(files, func(written Written) bool { return written.File == b.server.Config.File })
	for i, secret := range b.server.Secrets[:shown] {
		if secret.File == "" && own >= 0 {
			b.server.Secrets[i].Reference = files[own].reference(secret.Pointer)
		}
	}
}

// noteInLaunch gives a file to the secrets of the launch that is shown, and adds those that only another file spells out.
func (b *Builder) noteInLaunch(shown int, secrets []sdk.Secret) {
	for _, secret := range secrets {
		isSame := func(other sdk.Secret) bool { return other.Pointer == secret.Pointer && other.Kind == secret.Kind }
		switch i := slices.IndexFunc(b.server.Secrets[:shown], isSame); {
		case i >= 0 && b.server.Secrets[i].File == "":
			b.server.Secrets[i] = secret
		case i >= 0 || secret.File != b.server.Config.File:
			b.noteOnce(secret)
		}
	}
}

func (b *Builder) noteOnce(secret sdk.Secret) {
	if !slices.Contains(b.server.Secrets, secret) {
		b.server.Secrets = append(b.server.Secrets, secret)
	}
}

// secrets takes the matches in text, which holds the value that the file has under key.
func (w Written) secrets(pointer, key, value, text string, matches []mask.Match) (secrets []sdk.Secret) {
	for _, match := range Proven(matches) {
		secret := sdk.Secret{
			Place: sdk.Place{Pointer: pointer}, Kind: match.Kind, Placeholder: IsPlaceholder(text, match, false),
			File: w.File, Reference: w.reference(pointer),
		}
		if w.Line != nil {
			secret.Line = w.Line(key, value)
		}
		secrets = append(secrets, secret)
	}
	return secrets
}

func (w Written) reference(pointer string) string {
	if w.References == nil {
		return ""
	}
	field, _, _ := strings.Cut(strings.TrimPrefix(pointer, "/config/"), "/")
	return cmp.Or(w.References[field], "none")
}
