# METADATA
# description: The lists, in the spelling that the inventory uses. A row that is faulty allows nothing.
package allow_list.lists

columns := {
	"packages": {"ecosystem", "name", "version"},
	"registries": {"registry"},
	"hosts": {"host"},
	"programs": {"program"},
}

remarks := {"note", "notes", "comment", "comments", "remarks", "owner", "reason", "ticket"}

ecosystems := {"npm", "pypi", "oci", "golang", "jsr", "nuget", "smithery", "git", "url"}

# YAML reads a key with nothing after it as null.
written(list) := data.lists[list] if is_array(data.lists[list])

else := []

# An item of YAML may be a plain text, which stands for the list's one column.
row(list, item) := {column: item | some column in columns[list]} if {
	is_string(item)
	list != "packages"
} else := item

fault(list, item) := row_fault(row(list, item), columns[list])

row_fault(cells, known) := "is not a row of texts; put a version or a number in quotes" if {
	not is_all_text(cells)
} else := sprintf("has the unknown column %s", [min(unknown)]) if {
	unknown := (object.keys(cells) - known) - remarks
	count(unknown) > 0
} else := sprintf("has no %s", [min(missing)]) if {
	missing := {column | some column in (known - {"version"}); object.get(cells, column, "") == ""}
	count(missing) > 0
} else := value_fault(cells)

value_fault(cells) := sprintf("has an ecosystem that is none of %s", [concat(", ", ecosystems)]) if {
	ecosystem := lower(cells.ecosystem)
	not ecosystem in ecosystems
} else := "has a name that is not in ASCII; write it in its xn-- form" if {
	some column in ["host", "registry"]
	regex.match(`[^ -~]`, cells[column])
}

is_all_text(item) if {
	is_object(item)
	every value in object.remove(item, remarks) { is_string(value) }
}

rows(list) := [row(list, item) | some item in written(list); not fault(list, item)]

# METADATA
# description: The ecosystem, name and version of each package. The version "" stands for any.
packages contains [ecosystem, package_name(ecosystem, item.name), object.get(item, "version", "")] if {
	some item in rows("packages")
	ecosystem := lower(item.ecosystem)
}

registries contains host_name(item.registry) if some item in rows("registries")

hosts contains host_name(item.host) if some item in rows("hosts")

programs contains replace(item.program, `\`, "/") if some item in rows("programs")

package_name(ecosystem, name) := regex.replace(lower(name), `[-_.]+`, "-") if {
	ecosystem == "pypi"
} else := lower(name) if {
	ecosystem == "nuget"
} else := image_name(lower(name)) if {
	ecosystem == "oci"
} else := concat("", ["@", trim_prefix(name, "@")]) if {
	ecosystem == "smithery"
	contains(name, "/")
} else := repository_name(regex.replace(name, `^[a-z+]+://|\.git/?$|/$`, "")) if {
	ecosystem == "git"
} else := regex.replace(name, `^https?://`, "")

repository_name(name) := lower(name) if startswith(lower(name), "github.com/")

else := name

image_name(name) := name if {
	regex.match(`^([^/]*[.:][^/]*|localhost)/`, name)
	not regex.match(docker_hub, name)
} else := concat("/", ["docker.io", regex.replace(regex.replace(name, docker_hub, ""), `^([^/]+)$`, "library/$1")])

docker_hub := `^((index\.|registry-1\.)?docker\.io|registry\.hub\.docker\.com)/`

# A whole URL is taken for its host.
host_name(text) := regex.replace(bare, `^(index\.|registry-1\.)docker\.io$`, "docker.io") if {
	authority := regex.replace(lower(trim_space(text)), `^[a-z+]+://|/.*$`, "")
	bare := trim_suffix(regex.replace(authority, `^(?:\[(.*)\]|([^:]*))(?::\d+)?$`, "$1$2"), ".")
}

has_host(names, host) if host in names

has_host(names, host) if {
	labels := split(host, ".")
	some i, _ in labels
	i > 0
	concat(".", array.concat(["*"], array.slice(labels, i, count(labels)))) in names
}

has_program(program) if program in programs

has_program(program) if {
	steps := split(program, "/")
	not ".." in steps
	some i, _ in steps
	concat("/", array.concat(array.slice(steps, 0, i + 1), ["*"])) in programs
}
