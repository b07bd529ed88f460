package jail_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/guard/jail"
)

func withOptions(t testing.TB, options jail.Options) (*jail.Jail, string) {
	t.Helper()
	root, _ := filepath.EvalSymlinks(t.TempDir())
	options.Roots = []string{root}
	j, err := jail.New(options)
	if err != nil {
		t.Fatal(err)
	}
	return j, root
}

func wantDenied(t *testing.T, j *jail.Jail, root string, want bool, names string) {
	t.Helper()
	for name := range strings.FieldsSeq(names) {
		if _, err := j.Check(argument("path", strings.ReplaceAll(name, "+", " ")), root); (err != nil) != want {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestCredentialsAreDeniedByDefault(t *testing.T) {
	j, root := withOptions(t, jail.Options{})
	wantDenied(t, j, root, true, `id_rsa id_dsa id_ecdsa id_ecdsa_sk keys/id_ed25519 id_ed25519_sk id_rsa.bak deploy_ed25519 a.ppk
		.git-credentials .npmrc .pypirc .netrc _netrc .pgpass .env .env.local .env.js prod.env PROD.ENV .envrc .kube/config kubeconfig
		.docker/config.json .config/gcloud/credentials.db AppData/Roaming/gcloud/x .azure/msal_token_cache.json .aws/credentials
		.config/gh/hosts.yml AppData/Roaming/GitHub+CLI/hosts.yml .terraform.d/credentials.tfrc.json terraform.tfstate a.tfstate.backup
		.vault-token .cargo/credentials.toml .gem/credentials .m2/settings.xml a.jks a.p12 release.keystore my-service-account.json
		credentials.json secrets.yaml secrets.sh .claude/.credentials.json .codex/auth.json .gemini/oauth_creds.json
		.ssh/.env.example .ssh/id_rsa.pub secrets.d/a example.com.key example.com.env sample.pem .env:.example`)
	wantDenied(t, j, root, false, `.env.example .env.sample .env.template .env.dist .env.local.example example.env app.sample.env
		.envrc.example secrets.example.yaml terraform.tfvars.example id_rsa.pub id_ed25519-cert.pub id_rsa_test.go secrets.py secrets.ts
		docs/secrets.md credentials.go credentials/tls.go .docker/Dockerfile .cargo/config.toml settings.xml src/env.ts environment.yml`)
	if os.Symlink(".env", filepath.Join(root, ".env.example")) == nil {
		wantDenied(t, j, root, true, ".env.example")
	}
}

func TestCopiesAreDeniedAndSourceFoldersAreNot(t *testing.T) {
	j, root := withOptions(t, jail.Options{Denied: []string{"*.csv"}})
	wantDenied(t, j, root, true, `secrets/db_password.txt deploy/secrets/prod/db .env~ #.env# prod.env.bak app.env.local app.env.production
		.npmrc.bak .npmrc.swp .token.json.swp server.pem.bak server.key.orig .netrc.old.1 .ssh.bak/config a.csv.bak prod.tfvars token.json
		credentials deploy_key gcp-key.json sa-key.json local.settings.json .pg_service.conf .config/hcloud/cli.toml .config/scw/config.yaml
		.config/argocd/config .railway/config.json .supabase/access-token .config/openstack/secure.yaml locales/service-account.json`)
	_ = os.MkdirAll(filepath.Join(root, "pkg/crypto_rsa"), 0o700)
	wantDenied(t, j, root, false, `pkg/crypto_rsa pkg/crypto_rsa/a.go tests/test_rsa/a.py src/Credentials.Tests/Foo.cs Secrets.Manager/a.txt
		secrets/store.go secrets/README.md credentials.png .env.d.ts .env.example.local go.env locales/en/credentials.json secrets.py.orig
		tokens.json main.go.bak .local/a vite.env.ts`)
	for revision, want := range map[string]bool{
		"HEAD:.env": true, ":0:a/b.pem": true, "v1:secrets/db": true, "HEAD:a.go": false, "HEAD:": false,
	} {
		for _, dir := range []string{root, ""} {
			if _, err := j.Check(argument("revision", revision), dir); (err != nil) != want {
				t.Errorf("%s: got %v", revision, err)
			}
		}
	}
	inner := filepath.Join(root, "secrets", "app")
	j, _ = jail.New(jail.Options{Roots: []string{inner}})
	wantDenied(t, j, inner, false, "notes.txt")
}

func TestAFilesPatternsAddAndExcept(t *testing.T) {
	options := jail.Options{Denied: []string{".env.*"}, NotDenied: []string{"certs/*.pem", "*.toml"}, Own: []string{"own.toml"}}
	j, root := withOptions(t, options)
	wantDenied(t, j, root, true, ".env.example .netrc a.pem own.toml")
	wantDenied(t, j, root, false, "certs/a.pem secrets.toml")
}

func BenchmarkAWriteIsChecked(b *testing.B) {
	j, root := withOptions(b, jail.Options{})
	arguments := argument("path", filepath.Join(root, "src/app/main.py"))
	for b.Loop() {
		if _, err := j.Check(arguments, root); err != nil || j.ProtectedWrite(arguments, jail.Writes, true, []string{root}) != "" {
			b.Fatal(err)
		}
	}
}
