package launch

import (
	"maps"
	"os"
	"runtime"
	"slices"
	"strings"
)

// Environment holds a child's variables.
type Environment map[string]string

// baseVariables are what a program needs to run and to reach the network, in upper case.
var baseVariables = strings.Fields(`
	PATH HOME USER LOGNAME SHELL TERM TZ LANG LANGUAGE TMPDIR TMP TEMP
	XDG_CACHE_HOME XDG_CONFIG_HOME XDG_DATA_HOME XDG_STATE_HOME XDG_RUNTIME_DIR
	HTTP_PROXY HTTPS_PROXY ALL_PROXY NO_PROXY
	SSL_CERT_FILE SSL_CERT_DIR NODE_EXTRA_CA_CERTS REQUESTS_CA_BUNDLE CURL_CA_BUNDLE UV_NATIVE_TLS UV_SYSTEM_CERTS
	APPDATA LOCALAPPDATA USERPROFILE USERNAME USERDOMAIN HOMEDRIVE HOMEPATH SYSTEMROOT SYSTEMDRIVE WINDIR COMSPEC PATHEXT
	PROGRAMFILES PROGRAMFILES(X86) PROGRAMDATA PROCESSOR_ARCHITECTURE NUMBER_OF_PROCESSORS OS`)

// InheritedEnvironment returns all of this process's variables.
func InheritedEnvironment() Environment {
	environment := Environment{}
	for _, variable := range os.Environ() {
		if name, value, _ := strings.Cut(variable, "="); name != "" {
			environment.Set(name, value)
		}
	}
	return environment
}

// BaseEnvironment returns the variables that every server gets, which leaves out this process's secrets.
func BaseEnvironment() Environment {
	environment := InheritedEnvironment()
	maps.DeleteFunc(environment, func(name, _ string) bool {
		return !slices.Contains(baseVariables, strings.ToUpper(name)) && !strings.HasPrefix(name, "LC_")
	})
	return environment
}

// Set sets a variable. On Windows, case does not tell names apart.
func (e Environment) Set(name, value string) { e[canonicalName(name)] = value }

// Unset removes a variable.
func (e Environment) Unset(name string) { delete(e, canonicalName(name)) }

func canonicalName(name string) string {
	if runtime.GOOS == "windows" {
		return strings.ToUpper(name)
	}
	return name
}

func (e Environment) list() []string {
	variables := []string{} // nil would inherit everything
	for _, name := range slices.Sorted(maps.Keys(e)) {
		variables = append(variables, name+"="+e[name])
	}
	return variables
}
