package script

import (
	"strings"

	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// Prose is the language of a passage that tells its reader, in words, to download a program and start it.
const Prose = "prose"

var link = compile("https?://[^\\s<>()\\[\\]\"'`*]+")

// errand reads the links on the first line of a passage. The other lines may say what to do with them.
func (r *reader) errand(passage string) {
	first, _, _ := strings.Cut(passage, "\n")
	r.text = first
	var said string
	for _, address := range link().FindAllString(first, maxNames) {
		address = strings.TrimRight(address, ".,;:!")
		if said == "" {
			said = strings.Join(strings.Fields(link.ReplaceAllString(passage, "it")), " ")
		}
		hosts := r.hostsIn(value{text: address}, false)
		if hosts == nil {
			continue
		}
		isFile := strings.Count(address, "/") > 2 && (r.Errands.Link.MatchString(address) || r.Errands.Program.MatchString(said))
		evades := r.Errands.Evades.MatchString(said)
		isSuspect := evades || hosts[0].Kind == "drop" || hosts[0].Kind == "address"
		isStarted := (isFile || isSuspect) && r.Errands.Gets.MatchString(said) && r.Errands.Starts.MatchString(said)
		if !isStarted && (hosts[0].Kind == "vendor" || !r.Errands.Pastes.MatchString(said)) {
			continue
		}
		step := sdk.Step{Effects: []string{"fetches", "runs"}, Hosts: hosts}
		if evades {
			step.Effects = append(step.Effects, "evades")
		}
		r.add(step, value{})
	}
}
