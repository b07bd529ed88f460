package launch

import (
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/certs"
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

// containerVariables lead Docker and similar programs to the user's daemon, TLS files and credential helpers. None holds a secret.
var containerVariables = strings.Fields(`
	DOCKER_HOST DOCKER_CONTEXT DOCKER_CONFIG DOCKER_CERT_PATH DOCKER_TLS DOCKER_TLS_VERIFY DOCKER_API_VERSION DOCKER_DEFAULT_PLATFORM
	DOCKER_CONTENT_TRUST DOCKER_CONTENT_TRUST_SERVER BUILDKIT_HOST BUILDX_BUILDER BUILDX_CONFIG
	COMPOSE_FILE COMPOSE_PATH_SEPARATOR COMPOSE_PROFILES COMPOSE_PROJECT_NAME
	CONTAINER_HOST CONTAINER_CONNECTION CONTAINER_SSHKEY CONTAINERS_CONF CONTAINERS_CONF_OVERRIDE CONTAINERS_MACHINE_PROVIDER
	CONTAINERS_REGISTRIES_CONF CONTAINERS_STORAGE_CONF PODMAN_CONNECTIONS_CONF REGISTRY_AUTH_FILE
	CONTAINERD_ADDRESS CONTAINERD_NAMESPACE CONTAINERD_SNAPSHOTTER NERDCTL_TOML LIMA_HOME LIMA_INSTANCE
	SSH_AUTH_SOCK DBUS_SESSION_BUS_ADDRESS GNUPGHOME PASSWORD_STORE_DIR WSL_INTEROP WSL_DISTRO_NAME
	AWS_PROFILE AWS_REGION AWS_DEFAULT_REGION AWS_CONFIG_FILE AWS_SHARED_CREDENTIALS_FILE
	CLOUDSDK_CONFIG CLOUDSDK_ACTIVE_CONFIG_NAME GOOGLE_APPLICATION_CREDENTIALS AZURE_CONFIG_DIR`)

// InheritedEnvironment returns all of this process's variables.
func InheritedEnvironment() Environment {
	environment := Environment{}
	for _, variable := range os.Environ() {
		if name, value, _ := strings.Cut(variable, "="); name != "" {
			environment.Set(name, value)
		}
	}
	// A child may start in another folder.
	for _, name := range certs.Variables {
		paths := certs.Paths(name, environment[name])
		for i, path := range paths {
			if absolute, err := filepath.Abs(path); err == nil && !filepath.IsAbs(path) {
				paths[i] = absolute
				environment[name] = strings.Join(paths, string(filepath.ListSeparator))
			}
		}
	}
	return environment
}

// BaseEnvironment returns the variables that every server gets, which leaves out this process's secrets.
func BaseEnvironment() Environment { return environmentOf(baseVariables) }

// ContainerEnvironment is the base for a server that Docker or a similar program starts.
func ContainerEnvironment() Environment {
	return environmentOf(slices.Concat(baseVariables, containerVariables))
}

func environmentOf(names []string) Environment {
	environment := InheritedEnvironment()
	maps.DeleteFunc(environment, func(name, _ string) bool {
		return !slices.Contains(names, strings.ToUpper(name)) && !strings.HasPrefix(name, "LC_")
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
