# METADATA
# title: The allow-list has a fault
# description: A mistyped column could allow every version, so a faulty row allows nothing.
# custom:
#   id: ALLOW06
#   severity: high
#   remedy: Correct the file in the pack's lists folder.
package allow_list.faults

import data.allow_list.lists

findings contains {"summary": sprintf("row %d of %s %s", [i + 1, list, lists.fault(list, item)])} if {
	some list, _ in lists.columns
	some i, item in lists.written(list)
}

findings contains {"summary": sprintf("%s is not a list of %s", [name, concat(", ", object.keys(lists.columns))])} if {
	some name, value in data.lists
	not is_list(name, value)
}

is_list(name, value) if {
	lists.columns[name]
	type_name(value) in {"array", "null"}
}
