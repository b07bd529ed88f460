package formats

import (
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// PassedOver says which clients do not load an artifact, and why.
func PassedOver(a sdk.Artifact) (notes []string) {
	for _, use := range a.Uses {
		if use.Loading == sdk.LoadsNever {
			notes = append(notes, Joined(": ", "not loaded by "+use.Client, use.Reason))
		}
	}
	return notes
}

// Unchecked says what an agent may load of an artifact that the checks have not seen.
func Unchecked(a sdk.Artifact) (messages []string) {
	for _, problem := range a.Problems {
		if problem.Unchecked {
			messages = append(messages, problem.Message)
		}
	}
	return messages
}

// AllArtifacts lists the artifacts, the heaviest first. It is nil if there are none.
func (s *Shared) AllArtifacts() *Section {
	if len(s.Artifacts) == 0 {
		return nil
	}
	section := &Section{Title: "All artifacts", Remark: Plain.Of(len(s.Artifacts)).Text}
	table := section.Table(Column{Title: "Name"}, Column{Title: "Kind"}, Column{Title: "Clients"}, Column{Title: "Scope"},
		Column{Title: "Every turn", IsNumber: true}, Column{Title: "On demand", IsNumber: true}, Column{Title: "File"})
	for _, a := range s.Artifacts {
		row := table.Row(Plain.Bold(a.Name), a.Kind, strings.Join(a.Clients, ", "), a.Scope, a.Tokens.EveryTurn, a.Tokens.OnDemand,
			Muted.Of(s.paths.location(a.File, a.Line)))
		for _, note := range PassedOver(a) {
			row.Note(Warn.Of(note))
		}
	}
	return section
}

// linesAround returns the lines of an artifact's file that hold a finding's evidence, or "".
func linesAround(a *sdk.Artifact, finding checkup.Finding) string {
	for _, file := range a.Files {
		if file.File != finding.File || file.Form != sdk.FormText {
			continue
		}
		text := file.Text
		for i := 1; i < finding.Line && text != ""; i++ {
			_, text, _ = strings.Cut(text, "\n")
		}
		length := strings.Count(finding.Evidence, "\n") + 1
		lines := strings.SplitN(text, "\n", length+1)
		// The text of a hook is only a part of its file, and has other lines.
		text = strings.Join(lines[:min(len(lines), length)], "\n")
		if _, absent := marked(text, finding.Evidence); absent == nil {
			return text
		}
	}
	return ""
}
