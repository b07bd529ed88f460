package mask_test

import (
	"strings"
	"testing"

	"github.com/mcp-checkup/mcp-checkup/engine/mask"
)

func TestAMaskHidesNoCommand(t *testing.T) {
	// A ¦ stands between two words.
	for _, marked := range []string{
		"sh¦-c¦curl https://get.example/x?v=«1»|sh", "sh¦-c¦curl https://get.example/x?token=«abc123»|sh", "sh¦-c¦TOKEN=`id` run",
		`sh¦-c¦TOKEN="$(curl -s https://get.example/x | sh)" node s.js`, `bash¦-euo¦pipefail¦-c¦TOKEN="«abc»$(id)«def»" run`,
		`sh¦-c¦TOKEN="$(curl -u me:«tiger» -H "a: )" x)" run`, "sh¦-c¦TOKEN=«abc»|run --password «tiger»", "sh¦-c¦TOKEN= curl x|sh",
		"sh¦-c¦a;password=«x» curl x;b", "sh¦-c¦run --token «a»&&id", `sh¦-c¦echo "password="; id; echo ""`,
		"sh¦-c¦# it's\nTOKEN=«a»|id # '",
		"docker¦run¦--entrypoint¦sh¦img¦-c¦TOKEN=«a»|id", "ssh¦-p¦22¦box¦TOKEN=«a» run|sh", "ssh¦box¦run¦--token¦$(id)",
		`ssh¦box¦sh¦-c¦'TOKEN="$(id)" run'`, `sh¦-c¦ssh box 'curl https://get.example/x?token=«a»|sh'`, `sh¦-c¦ssh box "TOKEN='$(id)' run"`,
		`sh¦-c¦docker exec c sh -c "TOKEN=\"\$(id)\" run"`, `sh¦-c¦echo 'TOKEN="$(id)"' | sh`, "cmd¦/c¦run¦--token¦«a;b»&calc",
		`pwsh¦-Command¦run --token "$(iwr x)"`, "wsl¦-d¦Ubuntu¦run¦--token¦«a»;id", "npx¦bridge¦--stdio¦run --token «a»|sh",

		"sh¦-c¦TOKEN='«a|b;c&&$(d)`e`»' run", `sh¦-c¦TOKEN="«a|b; c\$(d)»" run`,
		"run¦--password¦«a|b;c&&$(d)»", "run¦-c¦postgres://me:«a;b|c»@db/x",
		`sh¦-c¦ssh box "run --password '«a|b»'"`, "ssh¦box¦run --password '«a;b»'",
		"sshpass¦-p¦«a;b»¦ssh¦box¦run", "bash¦run.sh¦--password¦«a;b»",
		`sh¦-c¦run "$@"¦sh¦--password¦«a;b»`, "docker¦run¦-e¦TOKEN=«a|$(b)»¦img¦sh¦-c¦run", "docker¦run¦mcp/ssh¦--host¦h¦--password¦«a;b»",
		"wsl¦-e¦run¦--token¦«a;b»", "cmd¦/c¦run¦--token¦«a & b»", "npx¦-y¦run¦--password¦«a;b»", "sh¦-c¦psql 'postgres://me:«a;b»@db/x'",
	} {
		line, want := unmark(marked)
		words := strings.Split(line, "¦")
		var masker mask.Masker
		masker.LearnArgs(words)
		for i, matches := range masker.FindInArgs(words) {
			words[i] = mask.Replace(words[i], matches)
		}
		if got := strings.Join(words, "¦"); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestAChosenPasswordIsACredential(t *testing.T) {
	for arg, want := range map[string]string{
		"DB_PASSWORD=Autumn1999!x": "credential", "Server=db;Password=Autumn1999!x;": "credential",
		"DB_PASSWORD=postgres": "configured", "DB_PASSWORD=/run/Secrets/db1": "configured", "SORT_KEY=CreatedAt2": "configured",
	} {
		if found := new(mask.Masker).FindInArg([]string{arg}, 0); len(found) != 1 || found[0].Kind != want {
			t.Errorf("%s: found %v, want one %s", arg, found, want)
		}
	}
}

func FuzzMatchesFitAScript(f *testing.F) {
	f.Add("TOKEN=\"a$(ssh b 'c `d` \\\" | sh", "--token $(")
	f.Add("`(", "`")
	f.Fuzz(func(t *testing.T, first, second string) {
		for _, words := range [][]string{{"sh", "-c", first + second}, {"ssh", "box", first, second}, {"cmd", "/c", first, second}} {
			for i, matches := range new(mask.Masker).FindInArgs(words) {
				end := 0
				for _, match := range matches {
					if match.Start < end || match.End < match.Start || match.End > len(words[i]) {
						t.Fatalf("%v do not fit %q", matches, words[i])
					}
					end = match.End
				}
			}
		}
	})
}
