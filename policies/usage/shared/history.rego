package mcp.history

# Where use is unknown, there is no usage, and this is undefined.
is_unused(subject, params) if {
	subject.usage.calls == 0
	subject.usage.conversations >= params.min_conversations
}

span(usage) := sprintf("%s over %s", [counted(usage.conversations, "conversation"), counted(usage.days, "day")])

counted(number, noun) := sprintf("1 %s", [noun]) if {
	number == 1
} else := sprintf("%d %ss", [number, noun])
