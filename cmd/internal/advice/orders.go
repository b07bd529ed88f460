package advice

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/human"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lists"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// order is an instruction to the user with a gap for its subjects, such as "Remove {where}".
type order struct {
	// key is the same for the same words and subjects.
	key string
	// bare is the instruction without any condition. addition is what else is to be done.
	bare, addition string
}

var wholeOrder = lazyregexp.New(`^(.*\{where\})(?: until .*| unless .*|(, and .*))?$`)

// stepsOfCures say what will be done for a check that has no next step of its own.
var stepsOfCures = map[string]string{
	sdk.CureHideTool: "Turn off tools of {where}", sdk.CureTurnOffServer: "Turn off {where}", sdk.CurePinVersion: "Pin {where}",
	sdk.CureAskFirst: "Have {where} ask first", sdk.CureReferToSecret: "Move the secret of {where}",
}

// ordered makes an action that tells the user what to do about the findings of one check.
func (p planner) ordered(findings []checkup.Finding) *Action {
	check, action := findings[0].By, &Action{ID: findings[0].Check}
	var owners, kinds, clients []string
	for _, group := range lists.GroupBy(findings, checkup.Finding.Owner) {
		owners, kinds = append(owners, group[0].Owner()), append(kinds, p.kinds[group[0].Artifact])
		action.servers, clients = append(action.servers, group[0].Server), append(clients, p.measured[group[0].Server].Clients...)
	}
	clients = slices.Compact(slices.Sorted(slices.Values(clients)))
	if len(clients) == 1 && slices.Contains(discover.ClientIDs(), clients[0]) {
		action.Client = clients[0]
	}
	subjects := strings.NewReplacer("{where}", subjectsOf(owners, kinds))
	action.Summary = subjects.Replace(cmp.Or(check.NextStep, cmp.Or(stepsOfCures[check.Cure], "Mend {where}")+": "+check.Title))
	if parts := wholeOrder().FindStringSubmatch(check.NextStep); parts != nil {
		key := fmt.Sprintf("%q %q %q", parts[1], owners, action.servers)
		action.order = &order{key, subjects.Replace(parts[1]), subjects.Replace(strings.TrimSuffix(parts[2], "."))}
	}
	return action
}

// joinAlike merges the manual actions that give the same instruction for the same subjects. The action of the worst finding comes first.
func joinAlike(actions []*Action) (joined []*Action) {
	firsts := map[string]*Action{}
	for _, action := range actions {
		if action.order == nil || action.Automatic || action.SavesEveryTurn > 0 {
			joined = append(joined, action)
		} else if first := firsts[action.order.key]; first == nil {
			firsts[action.order.key], joined = action, append(joined, action)
		} else {
			first.order.addition += action.order.addition
			first.Summary, first.Clears = first.order.bare+first.order.addition, append(first.Clears, action.Clears...)
			first.How = strings.TrimSpace(first.How + " " + action.How)
		}
	}
	return joined
}

// kindsWithPlainNames are the artifacts whose names, unlike a file's, do not tell what they are.
var kindsWithPlainNames = []string{sdk.KindSkill, sdk.KindCommand, sdk.KindSubagent, sdk.KindPlugin, sdk.KindHook}

// subjectsOf names the owners in a summary. kinds holds the kind of each owner, or "" where it need not be said.
func subjectsOf(owners, kinds []string) string {
	var names []string
	isOneKind := len(slices.Compact(slices.Clone(kinds))) == 1
	for i, owner := range owners {
		name := cmp.Or(human.Clip(owner, longestName), "this setup")
		if kinds[i] != "" && !isOneKind {
			name = "the " + kinds[i] + " " + name
		}
		names = append(names, name)
	}
	if isOneKind && kinds[0] != "" {
		return "the " + english.PluralWord(len(names), kinds[0], "") + " " + someOf(names)
	}
	return someOf(names)
}

// A summary names this many servers or artifacts, each within this many bytes.
const (
	namesShown  = 3
	longestName = 40
)

func someOf(names []string) string {
	if len(names) > namesShown {
		names = append(slices.Clone(names[:namesShown-1]), fmt.Sprintf("%d others", len(names)-namesShown+1))
	}
	return english.WordSeries(names, "and")
}
