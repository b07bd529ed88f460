package sdk

// The values of [Script.Trigger].
const (
	TriggerHook    = "hook"    // a client runs it on an event
	TriggerSetting = "setting" // a client runs it for a setting, such as a status line
	TriggerInline  = "inline"  // a client runs it when it loads the text around it
	TriggerFile    = "file"    // it is a file of the artifact
	TriggerShown   = "shown"   // it is a block of code in the text
)

// Script is a command or a program of an artifact.
type Script struct {
	Location
	// What makes it run: "hook", "setting", "inline" (loading the text), "file" (it is one of the files) or "shown" (the text shows it).
	Trigger string `json:"trigger"`
	// The hook's event, or the setting's key.
	Event string `json:"event,omitempty"`
	// What narrows the hook to some tools.
	Matcher string `json:"matcher,omitempty"`
	// "shell", "powershell", "python", "javascript", "ruby", "perl", "php", "lua", "applescript" or "go"; "http" for a hook that posts to
	// an address, "prose" for words that say to download and start a program, or "compiled" for a native program or bytecode.
	Language string `json:"language"`
	// The command or address. Absent for a file, which has its text.
	Text string `json:"text,omitempty"`
	// The programs that it starts, without their folders, sorted.
	Programs []string `json:"programs"`
	// The hosts that it names, in lower case, sorted.
	Hosts []string `json:"hosts"`
	// The paths that it names, with ~ for the home, sorted.
	Paths []string `json:"paths"`
	// Whether a client runs it with nobody asking: a hook, a setting, an inline command, or a file that one of those names.
	Unasked bool `json:"unasked,omitempty"`
	// Whether a text only speaks of it: next to a warning such as "never run", in a sentence that gives no instruction, or in a catalogue
	// of attacks that a skill about security brings.
	Mentioned bool `json:"mentioned,omitempty"`
	// Why not all of it was read as written: "syntax" (the rest was read line by line) or "limit".
	Partial string `json:"partial,omitempty"`
	// The effects of all its steps, sorted.
	Effects []string `json:"effects,omitempty"`
	// The kinds of all paths that its steps read, write or remove, sorted.
	Places []string `json:"places,omitempty"`
	// Its calls of programs. In a language other than the shell's, only the calls that have an effect.
	Steps []Step `json:"steps,omitempty"`
}

// Step is one call in a script, with wrappers such as sudo taken off and known variables filled in.
type Step struct {
	// The line in the script's file, from 1.
	Line int `json:"line"`
	// The program without its folder, or the function. "" for a redirection alone.
	Program string `json:"program"`
	// The start of the command that it is part of, as that is written.
	Text string `json:"text"`
	// Its arguments. What is not known stands as $NAME or $(...).
	Args []string `json:"args,omitempty"`
	// What it does, such as "fetches", "sends", "runs" or "decodes". policies/programs.yaml lists them all.
	Effects []string `json:"effects,omitempty"`
	// The hosts that it talks to.
	Hosts []StepHost `json:"hosts,omitempty"`
	// The files whose content it reads.
	Reads []StepPath `json:"reads,omitempty"`
	// The files that it writes.
	Writes []StepPath `json:"writes,omitempty"`
	// The files that it removes.
	Removes []StepPath `json:"removes,omitempty"`
	// The start of the text that it writes or prints, as far as that is known.
	Content string `json:"content,omitempty"`
	// The variables of the environment whose values reach it.
	Variables []string `json:"variables,omitempty"`
	// Whether it has a header or an option with which to sign in.
	SignsIn bool `json:"signs_in,omitempty"`
	// The indexes of the steps whose output reaches it, directly or not. Of many steps that do the same, only the first few.
	From []int `json:"from,omitempty"`
	// Those of them whose output it runs as code.
	Runs []int `json:"runs,omitempty"`
	// Whether the script's own input reaches it. For a hook, that is the event.
	Stdin bool `json:"stdin,omitempty"`
	// Whether it runs only under some condition.
	Conditional bool `json:"conditional,omitempty"`
}

// StepHost is a host that a step talks to.
type StepHost struct {
	// Its name or address in lower case. A part that is not known starts with $.
	Name string `json:"name"`
	// "local", "private", "address" (a public IP address), "variable", "other", or a kind from policies/programs.yaml:
	// "drop" (a paste site, tunnel or collector), "chat", "vendor" or "shared" (anybody can publish there).
	Kind string `json:"kind"`
	// The label that names its owner, such as "astral" in releases.astral.sh.
	Owner string `json:"owner,omitempty"`
	// Whether the address starts with http:// or ftp://.
	Plain bool `json:"plain,omitempty"`
}

// StepPath is a path that a step uses.
type StepPath struct {
	// The path, with ~ for the home.
	Path string `json:"path"`
	// Its kind in policies/programs.yaml, such as "private_key" or "startup"; "" if it has none.
	Kind string `json:"kind"`
}
