package reach

import (
	"strings"
	"sync"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
)

// launcher is one use of a program that fetches or starts something else.
type launcher struct {
	programs, subcommands string
	// options is nil if read takes the arguments as they are.
	options options
	// lastOption ends the options, as python's -m does.
	lastOption string
	// isInterspersed is true if options may follow an operand, and joinsShortFlags if -it stands for -i -t.
	isInterspersed, joinsShortFlags bool
	// isThirdParty marks a program that is someone's package. Where it is installed, it counts as a local program.
	isThirdParty bool
	read         func(scope, call)
}

var versionedPython = lazyregexp.New(`^pythonw?[\d.]*$`)

var (
	indexOnce sync.Once
	index     map[string][]*launcher
)

func launchersOf(program string) []*launcher {
	indexOnce.Do(func() {
		index = map[string][]*launcher{}
		for _, l := range table() {
			for name := range strings.FieldsSeq(l.programs) {
				index[name] = append(index[name], &l)
			}
		}
	})
	if strings.HasPrefix(program, "python") && versionedPython().MatchString(program) {
		program = "python"
	}
	return index[program]
}

// programOfPackage names the packages whose program has another name.
var programOfPackage = map[string]string{"@smithery/cli": "smithery", "dotenv-cli": "dotenv", "python-dotenv": "dotenv",
	"@dotenvx/dotenvx": "dotenvx", "@infisical/cli": "infisical"}

func table() []launcher {
	npm := options{
		bare: "-y --yes --no --no-install -q --quiet -s --silent --prefer-online --prefer-offline --offline --ignore-scripts " +
			"--ignore-existing --no-fund --no-audit --no-update-notifier --no-progress --legacy-peer-deps --verbose",
		inert:      "--loglevel",
		own:        "--package --registry --@scope:registry --node-options",
		unreadable: "-c --call --userconfig --globalconfig --prefix --cache --script-shell --shell -w --workspace",
	}
	// npm takes -p for --parseable, and npx would run the value of an option that only the others know.
	npx := npm.plus(options{own: "-p"})
	dlx := npx.plus(options{bare: "--bun", inert: "--reporter --allow-build"})
	uv := options{
		bare: "-q --quiet -v --verbose -n --no-cache --isolated --offline --refresh --reinstall -U --upgrade --native-tls --system-certs " +
			"--no-progress --no-build --no-binary --compile-bytecode --no-env-file --managed-python --no-managed-python " +
			"--no-python-downloads --no-sources --preview --no-config --lfs",
		inert: "--color --prerelease --resolution --index-strategy --exclude-newer --refresh-package --reinstall-package " +
			"-P --upgrade-package --link-mode --python-preference --keyring-provider --python-platform --fork-strategy " +
			"--exclude-newer-package --no-build-package --no-binary-package",
		data: "--allow-insecure-host", folder: "--directory", envFile: "--env-file",
		own: "-p --python --from -w --with --with-editable -i --index-url --default-index --index --extra-index-url -f --find-links " +
			"--project",
		unreadable: "--with-requirements -c --constraints --constraint --overrides --override -b --build-constraints --config-file " +
			"--cache-dir",
	}
	uvRun := uv.plus(options{
		bare: "--frozen --locked --no-sync --no-dev --no-project --active --all-extras --all-groups --exact -s --script -m --module " +
			"--no-default-groups --no-editable --all-packages",
		inert: "--extra --group --package --no-extra --no-group --only-group",
	})
	containers := options{
		bare: "-i -t -d -q -P --interactive --tty --detach --rm --init --privileged --read-only --quiet --no-healthcheck --replace " +
			"--publish-all --sig-proxy --oom-kill-disable",
		inert: "-v --volume --mount --tmpfs -w --workdir -u --user --userns --name -p --publish --expose --network --net --pull " +
			"--platform " +
			"-l --label -m --memory --memory-swap --cpus --pids-limit --shm-size --ulimit --cap-add --cap-drop --security-opt --device " +
			"--gpus --group-add --ipc --pid -h --hostname --restart --stop-timeout --stop-signal --log-driver --log-level -a --attach " +
			"--cpu-shares --cpu-period --cpu-quota --cpuset-cpus --memory-reservation --memory-swappiness --cgroupns --uts --sysctl " +
			"--network-alias --storage-opt --annotation --cidfile",
		data: "--log-opt",
		own:  "-e --env --env-file --entrypoint --add-host --dns", endpoint: "-H --host",
		unreadable: "--context --config --volumes-from --health-cmd --runtime",
	}
	node := options{
		bare: "--no-warnings --no-deprecation --enable-source-maps --experimental-strip-types --experimental-transform-types " +
			"--experimental-modules --experimental-vm-modules --experimental-sqlite --experimental-fetch --use-system-ca " +
			"--use-openssl-ca " +
			"--expose-gc --trace-warnings --esm --transpile-only",
		inert:   "--max-old-space-size --stack-size --dns-result-order --disable-warning",
		envFile: "--env-file", own: "-r --require --import --loader --experimental-loader", unreadable: "-e --eval -p --print",
	}
	bun := options{bare: "--bun --silent --smol --no-install", folder: "--cwd", envFile: "--env-file", unreadable: "-e --eval -p --print"}
	return []launcher{
		// Those that fetch a package.
		{programs: "npx", options: npx, read: readNPM},
		{programs: "bunx pnpx", options: dlx, read: readNPM},
		{programs: "npm", subcommands: "exec", options: npm, isInterspersed: true, read: readNPM},
		{programs: "npm", subcommands: "x", options: npm, isInterspersed: true, read: readNPM},
		{programs: "pnpm yarn", subcommands: "dlx", options: dlx, read: readNPM},
		{programs: "bun", subcommands: "x", options: dlx, read: readNPM},
		{programs: "uvx", options: uv, joinsShortFlags: true, read: readUVTool},
		{programs: "uv", subcommands: "run", options: uvRun, joinsShortFlags: true, read: readUVRun},
		{programs: "uv", subcommands: "tool run", options: uv, joinsShortFlags: true, read: readUVTool},
		{programs: "pipx", subcommands: "run", read: readPipx, options: options{
			bare: "-q --quiet -v --verbose --no-cache", own: "--spec --with --python -i --index-url", unreadable: "--pip-args",
		}},
		{programs: "docker podman nerdctl", subcommands: "run", options: containers, joinsShortFlags: true, read: readContainer},
		{programs: "docker podman nerdctl", subcommands: "container run", options: containers, joinsShortFlags: true, read: readContainer},
		{programs: "docker podman nerdctl", subcommands: "exec", options: containers, joinsShortFlags: true, read: readContainerExec},
		{programs: "deno", subcommands: "run", read: readDeno, options: options{
			bare: "-A --allow-all -N --allow-net -R --allow-read -W --allow-write -E --allow-env -S --allow-sys --allow-run --allow-ffi " +
				"-q --quiet --no-check --no-prompt --no-lock --no-config --node-modules-dir -r --reload",
			unreadable: "-c --config --import-map --preload",
		}},
		{programs: "go", subcommands: "run", options: options{bare: "-trimpath -race", inert: "-tags", folder: "-C"}, read: readGo},
		{programs: "dnx", options: options{bare: "-y --yes --prerelease", own: "--source --add-source --version"}, isInterspersed: true,
			read: readNuGet},

		// Bridges.
		{programs: "mcp-remote", isThirdParty: true, isInterspersed: true, read: readRemote, options: options{
			bare: "--allow-http --debug --silent --enable-proxy",
			inert: "--header --transport --host --resource --ignore-tool --auth-timeout --static-oauth-client-metadata " +
				"--static-oauth-client-info",
		}},
		{programs: "supergateway", isThirdParty: true, isInterspersed: true, read: readNoOperand, options: options{
			bare: "--stateful --cors", endpoint: "--sse --streamableHttp", line: "--stdio",
			inert: "--port --baseUrl --ssePath --messagePath --streamableHttpPath --outputTransport --header --oauth2Bearer --logLevel " +
				"--healthEndpoint --sessionTimeout",
		}},
		{programs: "mcp-proxy", isThirdParty: true, isInterspersed: true, read: readTarget, options: options{
			bare:      "--debug --stateless --pass-environment --no-pass-environment",
			inert:     "--transport --port --host --sse-port --sse-host --allow-origin --log-level --client-id --client-secret",
			inertPair: "-H --headers", variablePair: "-e --env", folder: "--cwd", endpoint: "--token-url",
			unreadable: "--named-server-config",
		}},
		{programs: "smithery", subcommands: "run", isThirdParty: true, isInterspersed: true, read: readSmithery, options: options{
			bare: "--verbose", inert: "--key --profile --client", data: "--config",
		}},
		{programs: "fastmcp mcp", subcommands: "run", isThirdParty: true, isInterspersed: true, read: readServerFile, options: options{
			bare: "--no-banner", inert: "-t --transport --host -p --port -l --log-level",
		}},
		{programs: "mcp-checkup", subcommands: "serve", isInterspersed: true, read: readOurProxy, options: options{
			bare: "--wrap --legacy-sse --trim --no-trim --trust-project --sandbox", variable: "--env", unreadable: "--gateway",
			inert: "--name --header --header-from-env --listen --keep-descriptions --allow-tools --deny-tools --on-demand " +
				"--always-include --sandbox-read --sandbox-write --sandbox-host --sandbox-memory " +
				"--max-result-tokens --block-severity --timeout --label --policy --policy-timeout --settings --verification-key " +
				"--only-check --disable-check --report-only --baseline --log-level",
		}},

		// Wrappers.
		{programs: "env cross-env", options: options{bare: "-i --ignore-environment", own: "-u --unset", folder: "-C --chdir"},
			read: readEnv},
		{programs: "exec nohup command", options: options{}, read: readCommand},
		{programs: "nice stdbuf", options: options{inert: "-n -i -o -e"}, joinsShortFlags: true, read: readCommand},
		{programs: "sudo doas", options: options{bare: "-n -E -H --preserve-env", inert: "-u --user -g"}, joinsShortFlags: true,
			read: readSudo},
		{programs: "op", subcommands: "run", options: options{bare: "--no-masking", inert: "--account", envFile: "--env-file"},
			read: readCommand},
		{programs: "doppler infisical", subcommands: "run", read: readVault, options: options{
			bare: "--silent --preserve-env", inert: "-p --project --projectId -c --config -t --token --env --path", line: "--command",
		}},
		{programs: "dotenv", subcommands: "run", options: options{bare: "--override --no-override", envFile: "-f --file"},
			read: readDotenv},
		{programs: "dotenv", options: options{bare: "-o --override", envFile: "-e", variable: "-v"}, read: readDotenv},
		{programs: "dotenvx", subcommands: "run", options: options{bare: "-q --quiet -o --overload", envFile: "-f --env-file"},
			read: readDotenv},
		{programs: "sh bash zsh dash ash", options: options{bare: "-c -l -i -e -u --login --noprofile --norc"}, joinsShortFlags: true,
			read: readShell},
		{programs: "cmd", read: readCmd},
		{programs: "wsl", options: options{bare: "-e --exec", inert: "-d --distribution -u --user", own: "--cd"},
			lastOption: "-e --exec", read: readWSL},
		{programs: "ssh", options: options{bare: "-T -t -q -C -x -a -4 -6", inert: "-p -l -i", own: "-o -J"}, joinsShortFlags: true,
			read: readSSH},

		// Those that run a local file.
		{programs: "node nodejs", options: node, read: readScript},
		{programs: "tsx ts-node", options: node, isThirdParty: true, read: readScript},
		{programs: "bun", subcommands: "run", options: bun, read: readScript},
		{programs: "bun", options: bun, read: readScript},
		{programs: "python py", lastOption: "-m -c", joinsShortFlags: true, read: readPython, options: options{
			bare: "-u -B -O -E -I -s -S -P -q -3", inert: "-X", own: "-m -W", unreadable: "-c",
		}},
		{programs: "ruby php perl", options: options{}, read: readScript},
		{programs: "java", read: readJava},
		{programs: "dotnet", subcommands: "run", isInterspersed: true, read: readProject, options: options{
			bare: "--no-build --no-restore", inert: "-c --configuration", own: "--project",
		}},
		{programs: "dotnet", options: options{}, read: readScript},
		{programs: "cargo", subcommands: "run", isInterspersed: true, read: readProject, options: options{
			bare: "-r --release -q --quiet --locked", inert: "--bin -p --package --features", own: "--manifest-path",
		}},

		// To allow one of these would be to allow anything.
		{read: readUnknown, programs: "powershell pwsh fish ksh csh tcsh busybox eval source . xargs find awk make git curl wget nc ncat " +
			"socat timeout time watch su start osascript pip pip3 poetry pipenv conda mamba pixi mise asdf nix nix-shell volta fnm " +
			"corepack jbang mvn gradle kubectl docker-compose podman-compose"},
	}
}
