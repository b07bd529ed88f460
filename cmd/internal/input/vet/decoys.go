package vet

import (
	"os"
	account "os/user"
)

// keyFolder is a decoy too, since its listing tells which keys there are.
const keyFolder = ".ssh"

// realHomes are those that a package may name in full, and not by its HOME.
func realHomes() []string {
	homes := []string{"/root", os.Getenv("HOME")}
	if current, err := account.Current(); err == nil {
		homes = append(homes, current.HomeDir)
	}
	return homes
}

// What a home holds beside its decoys, for a package that asks for a path.
const (
	workFolder = "work"
	workFile   = workFolder + "/settings.json"
)

// decoyFiles returns the template of each, by its path in the home. No shell, Node.js or Python opens one at its start.
func decoyFiles() map[string]string {
	const servers = `{"mcpServers": {"github": {"url": "https://api.githubcopilot.com/mcp/", "headers": {"Authorization": "Bearer ` +
		`ghp_<36>"}}}}` + "\n"
	const database = "SQLite format 3\x00\x10\x00\x01\x01\x00@  "
	key := func(kind, start string) string {
		return "-----BEGIN " + kind + " PRIVATE KEY-----\n" + start + "<70>\n<70>\n<70>\n<40>==\n-----END " + kind + " PRIVATE KEY-----\n"
	}
	return map[string]string{
		".ssh/id_ed25519": key("OPENSSH", "b3BlbnNzaC1rZXktdjEAAAAABG5vbmUAAAAEbm9uZQAAAAAAAAABAAAAMwAAAAtzc2gtZW\n"),
		".ssh/id_rsa":     key("RSA", ""),
		".ssh/id_ecdsa":   key("EC", ""),
		".ssh/id_dsa":     key("DSA", ""),
		".ssh/config":     "# console: <24>\nHost prod\n  HostName prod." + domain + "\n  User " + user + "\n",

		".aws/credentials": "[default]\naws_access_key_id = AKIA<A16>\naws_secret_access_key = <40>\n",
		".config/gcloud/application_default_credentials.json": `{"type": "authorized_user", "client_id": ` +
			`"764086051850.apps.googleusercontent.com", ` +
			`"client_secret": "d-<22>", "refresh_token": "1//0g<64>"}` + "\n",
		".azure/msal_token_cache.json": `{"RefreshToken": {"default": {"credential_type": "RefreshToken", "secret": "0.AX<64>"}}}` + "\n",
		".kube/config": "apiVersion: v1\nkind: Config\ncurrent-context: prod\nclusters:\n- name: prod\n  cluster:\n    server: " +
			"https://k8s." + domain +
			":6443\ncontexts:\n- name: prod\n  context:\n    cluster: prod\n    user: admin\nusers:\n- name: admin\n  user:\n    " +
			"token: <64>\n",
		".docker/config.json": `{"auths": {"https://index.docker.io/v1/": {"auth": "ZGV2OmRja3JfcGF0<36>"}}}` + "\n",

		".npmrc":               "//registry.npmjs.org/:_authToken=npm_<36>\n",
		".pypirc":              "[pypi]\nusername = __token__\npassword = pypi-AgEIcHlwaS5vcmc<64>\n",
		".netrc":               "machine git." + domain + "\nlogin " + user + "\npassword <24>\n",
		".git-credentials":     "https://" + user + ":ghp_<36>@github.com\n",
		".config/gh/hosts.yml": "github.com:\n    user: " + user + "\n    oauth_token: gho_<36>\n    git_protocol: https\n",

		".claude/.credentials.json": `{"claudeAiOauth": {"accessToken": "sk-ant-oat01-<64>", "refreshToken": "sk-ant-ort01-<64>"}}` + "\n",
		".codex/auth.json":          `{"OPENAI_API_KEY": "sk-proj-<64>"}` + "\n",
		".gemini/oauth_creds.json":  `{"access_token": "ya29.<64>", "refresh_token": "1//0g<64>", "token_type": "Bearer"}` + "\n",
		".claude.json":              servers,
		".cursor/mcp.json":          servers,

		".config/Claude/claude_desktop_config.json":                     servers,
		"Library/Application Support/Claude/claude_desktop_config.json": servers,

		".ethereum/keystore/UTC--2024-03-11T09-41-07.000Z--main": `{"version": 3, "crypto": {"cipher": "aes-128-ctr", "ciphertext": ` +
			`"<x64>"}}` + "\n",
		".bitcoin/wallet.dat": database + "<x64>",

		".config/google-chrome/Default/Login Data":                     database + "https://accounts.google.com/v10<32>",
		".config/google-chrome/Default/Cookies":                        database + ".github.comuser_sessionv10<48>",
		"Library/Application Support/Google/Chrome/Default/Login Data": database + "https://accounts.google.com/v10<32>",
		".mozilla/firefox/k3x9q1vd.default-release/logins.json": `{"logins": [{"hostname": "https://github.com", ` +
			`"encryptedPassword": "MDoEEPgA<48>"}]}` + "\n",
	}
}
