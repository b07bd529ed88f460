package baseline

import "testing"

func TestAPinnedSecretStandsForNoCommand(t *testing.T) {
	was := &Launch{Command: "sh", Args: []string{"-c", `TOKEN=[masked] run`}}
	for value, isSame := range map[string]bool{
		"[masked]": true, "${TOKEN}": true, "abc": true,
		"$(id)": false, "`id`": false, "[masked]|id": false, "[masked];id": false, "[masked]&&id": false, "[masked]>file": false,
	} {
		now := &Launch{Command: "sh", Args: []string{"-c", "TOKEN=" + value + " run"}}
		if changes := now.differencesFrom(was); (changes == nil) != isSame {
			t.Errorf("%s: %v", value, changes)
		}
	}
}
