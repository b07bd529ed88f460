package jail

import (
	"path"
	"slices"
	"strings"
	"sync"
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
	.claude/.credentials.json .codex/auth.json .gemini/oauth_creds.json .gemini/mcp-oauth-tokens*.json
	opencode/auth.json opencode/mcp-auth.json github-copilot/hosts.json github-copilot/apps.json .copilot/config.json cursor/auth.json
	.mcp-auth globalStorage/state.vscdb* Library/Keychains .local/share/keyrings .local/share/kwalletd Microsoft/Credentials
	Microsoft/Protect Microsoft/Vault Microsoft/UserSecrets .microsoft/usersecrets Login?Data key4.db cookies.sqlite Default/Cookies
	Network/Cookies .bash_history .zsh_history .psql_history .mysql_history ConsoleHost_history.txt /etc/shadow /etc/gshadow .env`)

// credentialNames are denied unless the file is a template, a public key or source.
var credentialNames = builtIn(`
	.env.* .env-* .env_* *.env .envrc.* .dev.vars .dev.vars.* .flaskenv secrets.* credentials.* .credentials.* *.secrets
	id_rsa* id_dsa* id_ecdsa* id_ed25519* id_xmss* *_rsa *_ed25519 *_ecdsa ssh_host_*_key *.ppk *.pem *.key *.p8 *.p12 *.pfx *.pkcs12
	*.jks *.jceks *.keystore *.keytab *.kdbx *.keychain *.keychain-db *.ovpn secring.* kubeconfig kubeconfig.* *.kubeconfig
	*.tfstate *.tfstate.* terraform.tfvars terraform.tfvars.json *.auto.tfvars secret*.tfvars
	*service?account*.json *serviceaccount*.json *-adminsdk-*.json client_secret*.json *[_-]credentials.json *.publishsettings`)

var (
	templateWords = strings.Fields("example examples sample template tmpl tpl dist schema")
	sourceEndings = strings.Fields(`.py .pyi .pyc .js .mjs .cjs .jsx .ts .mts .cts .tsx .go .rs .rb .java .kt .scala .swift .c .h .cc .cpp
		.hpp .cs .php .ex .exs .dart .lua .hs .vue .svelte .html .css .md .mdx .rst .adoc .tf .proto .rego .map`)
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

// credentialPattern returns the built-in pattern that a path's folded names fit, or "".
func credentialPattern(names []string) string {
	if pattern := credentialStores().find(names, false); pattern != "" || len(names) == 0 {
		return pattern
	}
	if last := len(names) - 1; holdsNoSecret(names[last]) {
		names = names[:last]
	}
	return credentialNames().find(names, false)
}

func holdsNoSecret(name string) bool {
	ending := path.Ext(name)
	if ending == ".pub" || slices.Contains(sourceEndings, ending) && !strings.HasPrefix(name, ".env") {
		return true
	}
	// The word must end the name or stand before its extension, and example.com.env and sample.pem may be real.
	words := strings.FieldsFunc(name, func(r rune) bool { return r == '.' || r == '-' || r == '_' })
	last := len(words) - 1
	isText := slices.Contains([]string{".env", ".json", ".yaml", ".yml", ".toml", ".ini", ".tfvars"}, ending)
	return last > 0 && (slices.Contains(templateWords, words[last]) || isText && slices.Contains(templateWords, words[last-1]))
}
