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
	// What has it run: "hook", "setting", "inline" (loading the text), "file" (it is one of the files) or "shown" (the text shows it).
	Trigger string `json:"trigger"`
	// The hook's event, or the setting's key.
	Event string `json:"event,omitempty"`
	// What narrows the hook to some tools.
	Matcher string `json:"matcher,omitempty"`
	// "shell", "powershell", "python", "javascript", or "http" for a hook that posts to an address.
	Language string `json:"language"`
	// The command or address. Absent for a file, which has its text.
	Text string `json:"text,omitempty"`
	// The programs that it starts, without their folders, sorted.
	Programs []string `json:"programs"`
	// The hosts that it names, in lower case, sorted.
	Hosts []string `json:"hosts"`
	// The paths that it names, with ~ for the home, sorted.
	Paths []string `json:"paths"`
}
