package jail

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/store"
)

// protectedNames are what git, a shell, the system or an agent runs or obeys without being asked to.
var protectedNames = strings.Fields(`
	.git *.git/hooks *.git/config .gitconfig .config/git .githooks .husky .lefthook .lefthook-local lefthook*.y*ml .lefthook*.y*ml
	lefthook*.toml lefthook*.json .pre-commit-config.y*ml .overcommit.yml .huskyrc* .lintstagedrc* lint-staged.config.* .hg/hgrc

	.mcp.json .claude .claude.json .claude-plugin .cursor .cursor-plugin .vscode .vscode-server .vscode-insiders *.code-workspace
	.devcontainer .devcontainer.json .codeium .windsurf .devin .codex .codex-plugin .gemini .zed .cline .roo .roomodes .continue .opencode
	opencode.json opencode.jsonc .kiro/settings .kiro/steering .kiro/hooks .kiro/agents .kiro/skills .kiro/powers .amazonq .copilot .agents
	.agent .amp .factory .lmstudio/mcp.json .trae .junie .aider.conf.yml .idea/workspace.xml .idea/runConfigurations .github/mcp.json
	.github/hooks .github/agents .github/skills .github/prompts .github/instructions .github/chatmodes .github/copilot
	claude_desktop_config.json cline_mcp_settings.json managed-mcp.json managed-settings.json managed-settings.d
	.*/mcp.json .*/mcp?config.json .*/mcp?settings.json .*/mcp?servers.json .*/settings/mcp.json .qwen .kilocode .kilocodemodes
	.iflow .augment .crush.json crush.json QWEN.md

	.mise.toml .mise.*.toml mise.toml mise.*.toml .mise mise/config.toml .config/mise.toml .rtx.toml .cargo/config .cargo/config.toml

	CLAUDE.md CLAUDE.local.md AGENTS.md AGENT.md AGENTS.override.md GEMINI.md .github/copilot-instructions.md .cursorrules .windsurfrules
	.clinerules .roorules .goosehints .rules

	.mcp-checkup.toml .mcp-checkup-baseline.json mcp-checkup.lock spine.toml

	.profile .bashrc .bashrc.d .bash_profile .bash_login .bash_logout .bash_aliases .zshrc .zshenv .zprofile .zlogin .zlogout .oh-my-zsh
	.profile.* .bashrc[._-]* .bash_profile[._-]* .bash_aliases.* .zshrc[._-]* .zshenv[._-]* .zprofile[._-]* .zlogin.* .vimrc.* .tmux.conf.*
	.gitconfig[._-]* .zsh .zsh.d .zfunc .zprezto .zpreztorc .p10k.zsh .fzf.zsh .fzf.bash .bash .bash.d .bash_it .bash_completion
	.bash_completion.d .bash_functions .bash_prompt .zsh_aliases .zsh_functions .aliases .aliases.local .exports .functions .shrc
	.local/share/bash-completion .vim
	.cshrc .tcshrc .kshrc .login .xprofile .xinitrc .xsession .xsessionrc .pam_environment .vimrc .exrc .nvim.lua .tmux.conf .gdbinit
	Microsoft.*_profile.ps1 PowerShell/profile.ps1 WindowsPowerShell/profile.ps1 sitecustomize.py usercustomize.py site-packages/*.pth
	Library/LaunchAgents Library/LaunchDaemons Start?Menu/Programs/Startup System32/Tasks /var/spool/cron /var/at /etc/cron*
	/etc/profile* /etc/bash* /etc/zsh* /etc/environment /etc/systemd /etc/init.d /etc/rc.local /etc/xdg/autostart /etc/gitconfig
	/etc/claude-code /etc/codex /etc/cursor /etc/gemini-cli /etc/opencode /etc/windsurf /etc/ampcode /etc/mcp-checkup
	/Library/Application?Support/mcp-checkup`)

// inSettings are protected in each folder where programs keep their settings.
var inSettings = []string{
	"Claude", "ClaudeCode", "Code/User", "Code - Insiders/User", "Cursor", "Windsurf", "Trae", "Trae CN",
	"devin", "zed", "opencode", "goose",
	"Block/goose", "amp", "ampcode", "GeminiCli", "gemini-cli", "OpenAI/Codex", "git", "husky", "fish", "nushell", "zsh",
	"direnv", "nvim", "autostart", "systemd", "environment.d", "uv", "pip", "pnpm", "mise",
}

// inHome are where launchers keep what they have fetched.
var inHome = strings.Fields(`.npm .bun .deno .nvm .volta .pyenv .node_modules .cache/uv .cache/pipx .cache/deno .cache/pnpm .local/bin
	.local/lib .local/pipx .local/share/uv .local/share/pipx .local/share/pnpm .local/share/systemd .cargo/bin .cargo/env
	Library/Caches/uv Library/Caches/deno Library/Python AppData/Local/npm-cache AppData/Local/uv AppData/Local/Packages/Claude_*`)

// movers are the variables with which a user moves such files.
var movers = strings.Fields(`CLAUDE_CONFIG_DIR CODEX_HOME COPILOT_HOME OPENCODE_CONFIG OPENCODE_CONFIG_DIR CLINE_DIR CLINE_DATA_DIR
	CLINE_MCP_SETTINGS_PATH GIT_CONFIG_GLOBAL BASH_ENV PATH`)

var (
	hooksPath = lazyregexp.New(`(?im)^\s*hooksPath\s*=\s*"?([^"\r\n]*[^"\s])`)
	// Agents keep whole checkouts below their own folders.
	agentCheckout = lazyregexp.New(`[/\\]\.(?:claude|codex|cursor|gemini|windsurf)([/\\]worktrees[/\\])`)
)

// protectedPlaces returns patterns for where this machine keeps such files, and for what the links among them lead to.
func protectedPlaces(roots []string, home string) (patterns []string) {
	var places []string
	settings := []string{os.Getenv("XDG_CONFIG_HOME"), os.Getenv("APPDATA"), os.Getenv("ProgramData"), "/Library/Application Support"}
	for _, folder := range []string{".config", "Library/Application Support", "AppData/Roaming"} {
		settings = append(settings, filepath.Join(home, folder))
	}
	for _, folder := range slices.DeleteFunc(settings, func(folder string) bool { return !filepath.IsAbs(folder) || !exists(folder) }) {
		for _, name := range inSettings {
			places = append(places, filepath.Join(folder, name))
		}
	}
	for _, variable := range movers {
		places = append(places, filepath.SplitList(os.Getenv(variable))...)
	}
	for _, base := range slices.DeleteFunc(append([]string{home}, roots...), func(base string) bool { return base == "" }) {
		places = append(places, linkedFrom(base)...)
	}
	for _, place := range places {
		// One that holds a root would protect every file.
		holdsRoot := slices.ContainsFunc(roots, func(root string) bool {
			return store.IsInside(root, place)
		})
		if filepath.IsAbs(place) && !holdsRoot {
			patterns = append(patterns, Literal(place))
		}
	}
	for _, name := range inHome {
		patterns = append(patterns, "~/"+name)
	}
	for _, name := range inSettings {
		patterns = append(patterns, ".config/"+name, "Library/Application Support/"+name, "AppData/Roaming/"+name)
	}
	return patterns
}

// linkedFrom finds the files that stand in for protected ones, as a folder of dotfiles or a repository's own hooks do.
func linkedFrom(base string) (targets []string) {
	for _, name := range append([]string{".git/hooks", ".claude/skills", ".claude/commands"}, protectedNames...) {
		place := filepath.Join(base, name)
		if !exists(place) {
			continue
		}
		links := []string{place}
		entries, _ := os.ReadDir(place + string(filepath.Separator))
		for _, entry := range entries {
			if entry.Type()&os.ModeSymlink != 0 && name[0] != '/' {
				links = append(links, filepath.Join(place, entry.Name()))
			}
		}
		for _, link := range links {
			if target, _, err := resolve(link); err == nil && target != link {
				targets = append(targets, target)
			}
		}
	}
	for _, name := range []string{".git/config", ".gitconfig"} {
		if info, err := os.Stat(filepath.Join(base, name)); err != nil || !info.Mode().IsRegular() {
			continue
		}
		text, _ := os.ReadFile(filepath.Join(base, name))
		for _, groups := range hooksPath().FindAllStringSubmatch(string(text), -1) {
			targets = append(targets, groups[1], filepath.Join(base, strings.TrimPrefix(groups[1], "~")))
		}
	}
	return targets
}
