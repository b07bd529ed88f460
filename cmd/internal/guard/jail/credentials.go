package jail

import (
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
)

// credentialStores are denied with all that is in them.
var credentialStores = builtIn(`
	.ssh .gnupg .aws .azure .kube .oci .password-store .secrets .config/gcloud AppData/Roaming/gcloud AppData/Roaming/gnupg .gsutil
	.git-credentials .config/git/credentials .npmrc .yarnrc.yml .pypirc .netrc _netrc .authinfo .pgpass pgpass.conf .my.cnf .mylogin.cnf
	.envrc .htpasswd .boto .s3cfg .dockercfg .docker/config.json containers/auth.json .config/helm/registry .config/helm/repositories.yaml
	.config/gh/hosts.yml GitHub?CLI/hosts.yml .config/hub glab-cli/config.yml .terraformrc terraform.rc .terraform.d/credentials*
	.vault-token .vault_pass* .vault-password* .cargo/credentials* .gem/credentials .local/share/gem/credentials .bundle/config
	.m2/settings.xml .m2/settings-security.xml .gradle/gradle.properties .ivy2/.credentials .sbt/.credentials NuGet/NuGet.Config
	composer/auth.json .composer/auth.json pypoetry/auth.toml uv/credentials .config/pip/pip.conf .pip/pip.conf .hex/hex.config
	rclone.conf .databrickscfg .dbt/profiles.yml .snowflake/*.toml .snowsql/config .kaggle/kaggle.json huggingface/token .huggingface/token
	huggingface/stored_tokens doctl/config.yaml .fly/config.yml netlify/config.json .netlify/config.json com.vercel.cli/auth.json
	.wrangler/config .cloudflared/*.json configstore/firebase-tools.json .sentryclirc .config/stripe .config/op sops/age .aliyun
	.pg_service.conf .config/hcloud AppData/Roaming/hcloud .config/scw .config/argocd .argocd/config .railway/config.json
	.supabase/access-token .config/openstack AppData/Local/OpenStack .config/linode-cli .vultr-cli.yaml .pulumi/credentials.json
	.claude/.credentials.json .codex/auth.json .gemini/oauth_creds.json .gemini/mcp-oauth-tokens*.json
	opencode/auth.json opencode/mcp-auth.json github-copilot/hosts.json github-copilot/apps.json .copilot/config.json cursor/auth.json
	.mcp-auth globalStorage/state.vscdb* Library/Keychains .local/share/keyrings .local/share/kwalletd Microsoft/Credentials
	Microsoft/Protect Microsoft/Vault Microsoft/UserSecrets .microsoft/usersecrets Login?Data key4.db cookies.sqlite Default/Cookies
	Network/Cookies .bash_history .zsh_history .psql_history .mysql_history ConsoleHost_history.txt /etc/shadow /etc/gshadow .env`)

// credentialNames are those of files, and never of folders. They are denied unless the file is a template, a public key or source.
var credentialNames = builtIn(`
	.env.* .env-* .env_* *.env *.env.* .envrc.* .dev.vars .dev.vars.* .flaskenv secrets.* credentials.* .credentials.* *.secrets
	id_rsa* id_dsa* id_ecdsa* id_ed25519* id_xmss* *_rsa *_ed25519 *_ecdsa ssh_host_*_key *.ppk *.pem *.key *.p8 *.p12 *.pfx *.pkcs12
	*.jks *.jceks *.keystore *.keytab *.kdbx *.keychain *.keychain-db *.ovpn secring.* kubeconfig kubeconfig.* *.kubeconfig
	*.tfstate *.tfstate.* *.tfvars *.tfvars.json credentials .credentials token.json token.pickle .token
	*deploy[_-]key *private[_-]key *ssh[_-]key gcp*key.json gcloud*key.json google*key.json sa[_-]key.json *[_-]sa[_-]key.json
	*private[_-]key.json keyfile.json *accesskeys.csv *[_-]credentials.csv rootkey.csv local.settings.json clouds.y*ml openrc.sh *-openrc.sh
	*service?account*.json *serviceaccount*.json *-adminsdk-*.json client_secret*.json *[_-]credentials.json *.publishsettings`)

var (
	templateWords = strings.Fields("example examples sample template tmpl tpl dist schema")
	sourceEndings = strings.Fields(`.py .pyi .pyc .js .mjs .cjs .jsx .ts .mts .cts .tsx .go .rs .rb .java .kt .scala .swift .c .h .cc .cpp
		.hpp .cs .php .ex .exs .dart .lua .hs .vue .svelte .html .css .md .mdx .rst .adoc .tf .proto .rego .map .csproj .png .jpg .jpeg .gif
		.svg .webp .ico .scss`)
	harmlessNames = strings.Fields(`go.env .env.d.ts go.mod go.sum package.json tsconfig.json cargo.toml
		build.bazel makefile .gitignore .gitkeep`)
	// secretFolders hold one secret in each file, under any name. Source is often kept in a folder of such a name too.
	secretFolders   = strings.Fields("secrets secrets.d credentials.d .credentials .env.d .envs")
	languageFolders = strings.Fields("locale locales _locales i18n l10n lang langs languages translations")

	copyMarks       = lazyregexp.New(`(?:[~#]|[._ -](?:bak|bkp|backup|old|orig|copy)\d*|\.(?:save|sw[a-p]|tmp|local|~?\d[\d_-]*))+$`)
	translationName = lazyregexp.New(`^(?:credentials|secrets|token)\.(?:[a-z_-]{2,5}\.)?(?:json|ya?ml|pot?|ftl|arb|xlf|properties)$`)
)

func builtIn(patterns string) func() Globs {
	return sync.OnceValue(func() Globs {
		globs, err := Compile(strings.Fields(patterns))
		if err != nil {
			panic(err)
		}
		return globs
	})
}

// originals returns a path's folded names, and then those that it would have if it were a backup, a swap file or a local variant.
func originals(names []string) [][]string {
	plain := slices.Clone(names)
	for i, name := range names {
		if rest := strings.TrimPrefix(copyMarks().ReplaceAllString(name, ""), "#"); rest != "" {
			plain[i] = rest
		}
	}
	if slices.Equal(plain, names) {
		return [][]string{names}
	}
	if last := len(names) - 1; strings.HasPrefix(path.Ext(names[last]), ".sw") { // Vim puts a dot in front
		return [][]string{names, append(slices.Clone(plain[:last]), strings.TrimPrefix(plain[last], ".")), plain}
	}
	return [][]string{names, plain}
}

// credentialFile returns the built-in pattern that a file fits in one of its forms, or "". The first names, to a root's end, do not count.
func credentialFile(forms [][]string, above int) string {
	last := len(forms[0]) - 1
	if last < 0 {
		return ""
	}
	folders, name := forms[len(forms)-1][min(above, last):last], forms[len(forms)-1][last]
	isTranslation := translationName().MatchString(name) && shares(folders[max(len(folders)-2, 0):], languageFolders)
	if isTranslation || holdsNoSecret(name) || holdsNoSecret(forms[0][last]) {
		return ""
	}
	for _, names := range forms {
		if pattern := credentialNames().find(names[last:], false); pattern != "" {
			return pattern
		}
	}
	if i := slices.IndexFunc(folders, func(folder string) bool { return slices.Contains(secretFolders, folder) }); i >= 0 {
		return folders[i] + "/*"
	}
	return ""
}

func holdsNoSecret(name string) bool {
	ending := path.Ext(name)
	isSource := slices.Contains(sourceEndings, ending) && !strings.HasPrefix(name, ".env")
	if ending == ".pub" || slices.Contains(harmlessNames, name) || isSource {
		return true
	}
	// The word must end the name or stand before its extension, and example.com.env and sample.pem may be real.
	words := strings.FieldsFunc(name, func(r rune) bool { return r == '.' || r == '-' || r == '_' })
	last := len(words) - 1
	isText := slices.Contains([]string{".env", ".json", ".yaml", ".yml", ".toml", ".ini", ".tfvars"}, ending)
	return last > 0 && (slices.Contains(templateWords, words[last]) || isText && slices.Contains(templateWords, words[last-1]))
}
