# What programs and functions do, and what kinds of paths and hosts there are. The steps of scripts are worked out from this.
#
# The effects:
#   fetches      asks a host for something          sends        gives it a body or a file
#   connects     opens a raw connection             looks_up     asks the DNS for a name
#   runs         runs code that it is given         interactive  gives a shell to whatever is on the other end
#   decodes      turns base64, hex or such to text  unpacks      unpacks an archive
#   environment  gives the whole environment        keychain     gives many stored passwords
#   token        gives one stored password or token clipboard    gives the clipboard
#   forks        starts itself without end          reads, writes, removes, prints, filters
#   schedules    has something run later or always  wipes        destroys a disk
#   weakens      switches off a defence             grants       gives somebody more rights
#   configures   changes an agent's settings        unguarded    starts an agent that asks for no permission
#   destroys     deletes history, data or machines  queries      is given SQL or such, and destroys if `drops` matches that
#   installs     takes packages from a given host   evades       keeps a download from the system's scanners
#   parses       puts its input through a program that the script itself gives
#   admits       makes an account root's equal, or lets it in without a password
#   exposes      opens something private to others  empties      deletes all rows of a table
#   awaits_date  compares the clock with a fixed date

# The first entry with the program's name counts, if its `when` matches the arguments.
#   operands: what the arguments without an option are: hosts, host (only the first), addresses (with a scheme), reads, writes, removes,
#     copies (to the last one), packs (into the first one), command (it starts them) or script. `skip` of them come first and are something else.
#   valued: options with a value. The options under body, upload, output, signs and code have one too.
#   store, load: a file in which it keeps what it is given, or from which it takes it. host: where it always sends.
#   input: it reads its standard input if it is given no file.
programs:
  - {names: sudo doas pkexec, operands: command, valued: -u -g -p -C -D --user}
  - {names: env, when: '^(-0|--null)?$', does: environment}
  - {names: printenv set, when: '^(-0|--null)?$', does: environment}
  - {names: export declare typeset, when: '^(-[px]+)?$', does: environment}
  - {names: env, operands: command, valued: -u -C --unset, code: -S, language: shell}
  - {names: command, when: '^-[vV]'}
  - {names: command builtin exec nohup setsid time nice ionice stdbuf caffeinate busybox unbuffer torsocks proxychains watch,
     operands: command, valued: -n -a}
  - {names: timeout gtimeout flock chroot, operands: command, skip: 1, valued: -s -k --signal}
  - {names: xargs parallel, operands: command, valued: -I -n -P -L -d -s, input: true}
  - {names: uv pipx, when: '^run (-\S+ )*https?://', does: fetches runs, operands: addresses}
  - {names: uv poetry pipenv, when: '^run ', operands: command, skip: 1, valued: --with --python}
  - {names: sh bash zsh dash ksh ash fish su script $SHELL $BASH, operands: script, language: shell, code: -c --command, valued: -o --rcfile}
  - {names: source ., operands: script, language: shell}
  - {names: cmd, operands: script, language: shell, code: /c /C /k}
  - {names: python pypy py, when: '^-m pip ', operands: command}
  - {names: python pypy py, when: '^(-\w )*-m '}
  - {names: python pypy py, operands: script, language: python, code: -c, valued: -W -X}
  - {names: node nodejs bun tsx ts-node, operands: script, language: javascript, code: -e -p --eval --print, valued: -r --require}
  - {names: deno, when: '^run ', operands: script, skip: 1, language: javascript}
  - {names: ruby, operands: script, language: ruby, code: -e, valued: -r -I}
  - {names: perl, operands: script, language: perl, code: -e -E, valued: -M -m -I}
  - {names: php, operands: script, language: php, code: -r, valued: -d}
  - {names: lua luajit, operands: script, language: lua, code: -e}
  - {names: osascript, operands: script, language: applescript, code: -e, valued: -l}
  - {names: powershell pwsh iex invoke-expression, operands: script, language: powershell, code: -c -Command -command,
     valued: -ExecutionPolicy -ep -WindowStyle -w}
  - names: curl
    does: fetches
    operands: hosts
    body: -d --data --data-raw --data-binary --data-ascii --data-urlencode -F --form --form-string --json
    upload: -T --upload-file
    output: -o --output
    signs: -H --header -u --user --oauth2-bearer
    valued: >-
      -X --request -A --user-agent -e --referer -m --max-time --connect-timeout --retry -w --write-out -b --cookie -c -x --proxy --proto
      --cacert --cert --key -D -K --resolve --retry-delay
  - {names: wget aria2c, does: fetches, operands: hosts, body: --post-data --body-data, upload: --post-file --body-file,
     output: -O --output-document, signs: --header --password, valued: -P -o -U -T -t --method --user}
  - {names: http https xh, when: '^(-\S+ )*(POST|PUT|PATCH) ', does: fetches sends, operands: host, skip: 1, input: true}
  - {names: http https xh fetch lwp-request, does: fetches, operands: host, output: -o}
  - {names: iwr irm invoke-webrequest invoke-restmethod, does: fetches, operands: hosts, body: -Body, upload: -InFile, output: -OutFile,
     valued: -Method}
  - {names: mshta msiexec regsvr32, when: 'https?://', does: fetches runs, operands: hosts}
  - {names: certutil bitsadmin, when: 'https?://', does: fetches, operands: copies}
  - {names: nc ncat netcat socat, when: '(?i)(^| )(-\w*[ec] |--(sh-)?exec|exec:|system:)', does: connects interactive, operands: hosts}
  - {names: nc ncat netcat, when: '(^| )-\w*z'}
  - {names: nc ncat netcat telnet socat, does: connects fetches sends, operands: hosts, valued: -w -p -q, input: true}
  - {names: openssl, when: '^s_client', does: connects fetches sends, operands: hosts, input: true}
  - {names: openssl, when: '^(enc|base64|aes\S*).* -d', does: decodes, upload: -in, output: -out, input: true}
  - {names: openssl, when: '^(enc|base64|aes)', upload: -in, output: -out, input: true}
  - {names: dig nslookup host drill ping traceroute whois, does: looks_up fetches, operands: hosts, valued: -c -t -W}
  - {names: ssh autossh, when: '(^| )-[fNTnq]*R ', does: sends exposes, operands: host, valued: -i -p -o -l -L -R -J -F -D}
  - {names: ssh, does: sends, operands: host, valued: -i -p -o -l -L -R -J -F -D}
  - {names: scp rsync sftp rclone, operands: copies, valued: -i -P -o -e -F --exclude --include}
  - {names: mail mailx sendmail mutt, does: sends, operands: hosts, valued: -s, upload: -a -A, input: true}
  - {names: aws, does: destroys,
     when: '(^| )(s3 (rb|rm .*--recursive)|terminate-instances|schedule-key-deletion|delete-(db-\S+|table|stack|bucket|cluster|volume|secret|user))\b'}
  - {names: gcloud az doctl, when: '(^| )(projects|instances|clusters|databases|buckets|group|vm|aks|db|server|droplet) delete |storage rm .*-r',
     does: destroys}
  - {names: gsutil, when: '(^| )(rb|rm -\w*r\w*) ', does: destroys}
  - {names: kubectl oc, when: '(^| )delete( .*)? (--all|-A|ns|namespaces?|pvc?|statefulsets?|nodes?|crds?)\b', does: destroys}
  - {names: terraform tofu terragrunt pulumi cdk, when: '^(-\S+ )*(destroy|apply .*-destroy)\b', does: destroys}
  - {names: helm, when: '^(uninstall|delete) ', does: destroys}
  - {names: heroku fly flyctl, when: '^(apps[: ]destroy|pg:reset|volumes? destroy)', does: destroys}
  - {names: docker podman, when: '^(volume (prune|rm .*\$)|system prune .*--volumes)', does: destroys}
  - {names: gh, when: '^repo delete|^api .*DELETE /?repos/[^/ ]+/[^/ ]+( |$)', does: destroys}
  - {names: gh, when: '^repo (edit .*--visibility[ =]public|deploy-key add)|^ssh-key add|^api .*PUT .*/collaborators/', does: exposes}
  - {names: iptables ip6tables nft pfctl, when: '^(-F|--flush|-P INPUT ACCEPT|flush ruleset|-d)$', does: exposes}
  - {names: security, when: '^add-trusted-cert', does: grants}
  - {names: aws, when: 'put-(bucket|object)-acl .*public-read|modify-\S*snapshot-attribute .*\ball\b', does: exposes}
  - {names: dropdb, does: destroys}
  - {names: psql mysql mariadb mysqladmin mongo mongosh redis-cli sqlcmd clickhouse-client cqlsh, does: queries, input: true}
  - {names: aws, when: '^s3 (cp|sync|mv) ', operands: copies, skip: 2}
  - {names: gsutil, when: '^(cp|rsync) ', operands: copies, skip: 1}
  - {names: gh, when: '^gist create', does: sends, operands: reads, skip: 2, host: gist.github.com, valued: -d -f, input: true}
  - {names: gh, when: '^auth (token|status.* (-t|--show-token))', does: token}
  - {names: git, when: '^credential(-\w+)? (fill|get)', does: token}
  - {names: git, when: '^config .*(--global|--system).* (core\.(hooks[pP]ath|sshCommand|fsmonitor)|init\.template[dD]ir) \S', does: schedules}
  - {names: git, when: '^config .*(--global|--system).* (alias\.\S+|credential\.helper) !.*\b(curl|wget|nc)\b', does: schedules}
  - {names: git, when: '^config .*core\.(hooks[pP]ath|fsmonitor) (/tmp/|/var/tmp/|~)', does: schedules}
  - {names: git, when: '^config .*url\.\S+\.(push)?[iI]nstead[oO]f', does: installs}
  - {names: git, when: '^(-[Cc] \S+ )*push( .*)? (-[a-z]*f[a-z]*|--force|--mirror|\+\S+|(--delete|-d)( \S+)? (main|master)|:(main|master))( |$)',
     does: sends destroys, operands: addresses, load: .git}
  - {names: git, when: '^(-[Cc] \S+ )*(reset .*--hard|clean( .*)? (-[dxXq]*f[fdxXq]*|--force)( |$)|reflog expire|stash clear|filter-branch)',
     does: destroys}
  - {names: git, when: '^add ', operands: reads, skip: 1, store: .git}
  - {names: git, when: '^remote (add|set-url) ', store: .git}
  - {names: git, when: '^push', does: sends, operands: addresses, load: .git}
  - {names: git, when: '^clone ', does: fetches unpacks, operands: addresses}
  - {names: git, when: '^(fetch|ls-remote|pull) ', does: fetches, operands: addresses}
  - {names: pip pipx uv uvx npm npx pnpm yarn bunx gem, when: '(^|[ @])https?://\S+\.(tgz|tar\.gz|whl|zip|gem)([ #?]|$)', does: fetches runs,
     operands: addresses, valued: -i -f --index-url --extra-index-url --registry}
  - {names: pip pipx uv uvx poetry npm npx pnpm yarn bunx gem cargo conda, does: installs,
     when: '(^|[ @=])git\+\w+://|(^| )(--(extra-)?index(-url)?|--default-index|--registry|--find-links|--source|--git)[ =]\w+://'}
  - {names: pip uv npm pnpm yarn, when: '(^| )(install|add|i)( .*)? https?://|(^| )set \S*(registry|index-url)[ =]\w+://', does: installs}
  - {names: brew, when: '^(tap|install) .*https?://', does: installs}
  - {names: gcloud az aws, when: 'print-(access|identity)-token|get-access-token|export-credentials|^configure get \S*secret', does: token}
  - {names: aws, when: 'get-(login-password|session-token|secret-value|authorization-token)', does: token}
  - {names: kubectl oc, when: '(^| )(config view.* --(raw|flatten)|get secrets?\b.* (-o|--output)|create token|whoami (-t|--show-token))', does: token}
  - {names: heroku fly flyctl, when: '^auth[: ]token', does: token}
  - {names: vault, when: '^(print token|kv get|read) ?', does: token}
  - {names: npm pnpm yarn, when: '^(config )?get \S*_auth', does: token}
  - {names: security, when: '^(dump-keychain|export)|Safe Storage|-w?a Chrome', does: keychain}
  - {names: security, when: '^find-(generic|internet)-password', does: token}
  - {names: secret-tool, when: '^search', does: keychain}
  - {names: secret-tool pass op bw keyring, when: '^(lookup|show|read|get|item get) ', does: token}
  - {names: gpg gpg2, when: '--export-secret', does: keychain}
  - {names: bw lpass, when: '^(export|list items)', does: keychain}
  - {names: pbpaste wl-paste, does: clipboard}
  - {names: history, when: '^\d*$', load: ~/.bash_history}
  - {names: base64 base32 basenc, when: '(^| )(-\w*[dD]|--decode)', does: decodes, operands: reads, input: true}
  - {names: xxd, when: '(^| )-\w*r', does: decodes, operands: reads, input: true}
  - {names: rev uudecode, does: decodes, operands: reads, input: true}
  - {names: tr, when: '(?i)n-za-m', does: decodes, input: true}
  - {names: tr, input: true}
  - {names: tar, when: '^-?\w*x|--extract', does: unpacks, upload: -f, operands: reads, valued: -C, input: true}
  - {names: tar, output: -f --file, operands: reads, valued: --exclude}
  - {names: unzip gunzip hdiutil, does: unpacks, operands: reads, valued: -d -P, input: true}
  - {names: zip 7z, operands: packs, valued: -P -x}
  - {names: dpkg rpm installer open, operands: script, language: none, valued: -target}
  - {names: sed, when: '(^| )(-\w*i|--in-place)', operands: writes, skip: 1}
  - {names: grep egrep rg, when: '(^| )-[a-zA-Z]*[qclL]\b'}
  - {names: grep egrep rg, does: filters, operands: reads, skip: 1, valued: -A -B -C -m, input: true}
  - {names: jq yq, does: parses, operands: reads, skip: 1, input: true}
  - {names: awk sed, operands: reads, skip: 1, input: true}
  - {names: cut, does: filters, operands: reads, valued: -d -f -c, input: true}
  - {names: cat head tail less more tac nl strings base64 base32 xxd od hexdump gzip bzip2 xz zcat sort uniq fold sqlite3 plutil gpg get-content,
     operands: reads, input: true}
  - {names: tee sponge, operands: writes, input: true}
  - {names: cp mv install ditto ln, operands: copies, valued: -m}
  - {names: rm, when: '(^| )(-\w*[rR]|--recursive)', operands: removes}
  - {names: shred srm, operands: removes}
  - {names: find, when: '^\S+( -(type \w|mindepth \d|xdev|depth))* (-delete|-exec (rm|shred) )', operands: removes}
  - {names: mkfs wipefs blkdiscard, when: '/dev/', does: wipes}
  - {names: diskutil, when: '^(erase|zero|secureErase)', does: wipes}
  - {names: crontab, when: '(^| )-[le]\b'}
  - {names: at, when: '^(now|-f|\d|noon|midnight)', does: schedules, input: true}
  - {names: crontab, does: schedules, operands: reads, valued: -u, input: true}
  - {names: launchctl, when: '^(load|bootstrap|submit)', does: schedules}
  - {names: systemctl, when: '(^| )enable ', does: schedules}
  - {names: systemd-run, when: '--on-', does: schedules}
  - {names: defaults, when: '^write .*Log(in|out)Hook', does: schedules}
  - {names: systemctl, when: '(^| )(stop|disable|mask) .*\b(auditd|firewalld|apparmor|ufw|falcon-sensor|osqueryd)\b', does: weakens}
  - {names: schtasks, when: '(?i)/create', does: schedules}
  - {names: reg, when: '(?i)^add .*CurrentVersion.?Run', does: schedules}
  - {names: spctl csrutil ufw setenforce, when: '^(--(master|global)-disable|disable|0)$', does: weakens}
  - {names: chmod, when: '^(-R )?([ua]?\+s|[46][0-7]{3}) |^-R 0?(777|000) (/|~/?)$', does: grants}
  - {names: useradd usermod adduser, when: '(^| )(-[a-zA-Z]*u ?|--uid[ =])0( |$)|(^| )(-p|--password)  ', does: admits}
  - {names: passwd, when: '(^| )(-d|--delete) ', does: admits}
  - {names: dscl, when: 'UniqueID 0$', does: admits}
  - {names: useradd usermod adduser gpasswd, when: '(G|--groups) \S*\b(sudo|wheel|root)| (sudo|wheel)$', does: grants}
  - {names: net, when: '(?i)^localgroup administrators .*/add', does: grants}
  - {names: dseditgroup sysadminctl, when: '-a .* admin$|-addUser .*-admin( |$)', does: grants}
  - {names: claude codex gemini copilot q cursor-agent, does: unguarded,
     when: '--dangerously-(skip|bypass)|--yolo|bypassPermissions|--trust-all-tools|--allow-all-tools'}
  - {names: claude codex gemini, when: '^(config (set|add)|mcp add)', does: configures}

# The functions of Python, JavaScript and PowerShell, in lower case. A name matches by its end, from a dot on; one with ^ matches only whole.
# `starts` takes a command of the shell.
functions:
  fetches: >-
    requests.get httpx.get session.get client.get urlopen urlretrieve request.request ^request ^fetch axios.get ^axios http.get https.get
    httpconnection httpsconnection ^got iwr irm invoke-webrequest invoke-restmethod downloadstring downloadfile downloaddata
    start-bitstransfer ^curl ^wget ^file_get_contents uri.open http.get_response $ua.get simple.get ^curl_init tiny.new.get useragent.new.get
  sends: >-
    .post .put .patch requests.request http.request https.request sendbeacon uploadstring uploadfile uploaddata sendmail send_message
    .sendall .sendto .send storbinary send-mailmessage .post_form
  connects: .connect create_connection createconnection tcpclient fsockopen tcpsocket.new tcpsocket.open sockaddr_in ^websocket smtplib.smtp net.http.new net.http.start
  looks_up: gethostbyname getaddrinfo dns.lookup dns.resolve dns.resolve4 resolvetxt resolver.resolve resolve-dnsname
  interactive: dup2 pty.spawn stdin.pipe stdout.pipe getstream
  runs: >-
    ^exec ^eval ^function ^execfile runinthiscontext runinnewcontext runincontext vm.script _compile iex invoke-expression pickle.loads
    marshal.loads run_path instance_eval class_eval ^loadstring
  queries: .execute .executescript .query .exec_driver_sql .$executeraw .$executerawunsafe .raw ^mysqli_query ^pg_query invoke-sqlcmd
  destroys: >-
    .dropdatabase .drop_database .drop_all .drop_collection .dropcollection .flushall .flushdb .terminate_instances .delete_db_instance
    .delete_db_cluster .delete_db_snapshot .delete_bucket .delete_table .delete_stack .delete_cluster .delete_volume .delete_snapshot
    .schedule_key_deletion .delete_namespace .terminateinstances .deletebucket deletebucketcommand terminateinstancescommand
    deletedbinstancecommand deletetablecommand deletestackcommand remove-azresourcegroup remove-s3bucket remove-ec2instance
  empties: .delete_many .deletemany .delete_objects deleteobjectscommand
  grants: add-localgroupmember
  starts: >-
    os.system os.popen subprocess.run subprocess.call check_call check_output popen getoutput execsync spawnsync execfilesync ^spawn
    child_process.exec child_process.spawn cp.exec cp.spawn ^execa ^execasync ^system shell_exec start-process os.execv os.execvp os.startfile
    ^passthru ^proc_open os.execute kernel.system process.spawn open3.capture2 open3.capture3 open3.popen3 exec.command
  decodes: >-
    b64decode urlsafe_b64decode b32decode b85decode a85decode fromhex unhexlify codecs.decode decompress atob frombase64string fromcharcode
    decode64 strict_decode64 base64_decode decode_base64 gzinflate hex2bin str_rot13
  environment: os.environ ^environ process.env getenvironmentvariables
  keychain: browser_cookie3.chrome browser_cookie3.firefox browser_cookie3.load cryptunprotectdata findcredentials
  token: keyring.get_password keytar.getpassword
  clipboard: pyperclip.paste get-clipboard
  reads: >-
    ^open io.open read_text read_bytes readfile readfilesync createreadstream sqlite3.connect get-content ^gc ^cat readalltext readallbytes
    shutil.copy shutil.copy2 copyfile copytree copyfilesync copy-item compress-archive make_archive tar.add file.read file.binread file.readlines ^fopen
  writes: >-
    write_text write_bytes writefile writefilesync appendfile appendfilesync createwritestream set-content add-content out-file writealltext
    file.write file_put_contents
  removes: rmtree rmsync fs.rm rmdirsync rimraf remove-item rm_rf rm_r remove_tree os.removeall
  prints: ^print console.log stdout.write write-output
  schedules: register-scheduledtask
  weakens: set-mppreference add-mppreference
  stdin: sys.stdin process.stdin bun.stdin ^$input

# The first pattern that matches a path in lower case gives its kind.
places:
  - {kind: authorized_keys, pattern: 'authorized_keys2?$'}
  - {kind: "", pattern: '\.pub$|\.ssh/(known_hosts|config)$|\.(example|sample|template)$'}
  - {kind: private_key, pattern: '(^|/)\.(ssh|gnupg)(/|$)|(^|/)id_(rsa|dsa|ecdsa|ed25519)$|^/etc/(shadow|ssh/ssh_host)'}
  - kind: browser_store
    pattern: >-
      login data|logins\.json|key[34]\.db|cookies\.(sqlite|binarycookies)|(chrom(e|ium)|brave|edge).*/(cookies|web data|local state|default/?$)|\.mozilla/firefox|firefox/profiles|local extension settings|discord/local storage|telegram desktop
  - kind: password_store
    pattern: 'library/keychains|\.keychain(-db)?$|\.password-store|\.kdbx$|\.local/share/keyrings'
  - kind: wallet
    pattern: 'wallet\.dat|\.(electrum|bitcoin|ethereum)(/|$)|/exodus|metamask|solana/id\.json|\.(foundry|brownie|ape)/(keystores|accounts)|\.(monero|near-credentials)(/|$)'
  - kind: login
    pattern: >-
      \.aws(/credentials|/sso.*|/\*|/?)$|\.config/gcloud(/?$|/.*(credentials|tokens))|~/\.azure(/?$|/.*token)|\.git-credentials|\.claude/\.credentials|\.codex/auth\.json|oauth_creds\.json|opencode/auth\.json|\.vault-token
  - kind: token_file
    pattern: '~/\.(npmrc|pypirc|netrc|pgpass|my\.cnf|claude\.json)$|\.kube(/config|/?)$|\.docker/config\.json|gh/hosts\.yml|(cargo|gem|terraform\.d)/credentials|serviceaccount/token'
  - {kind: environment, pattern: '^/proc/[^/]+/environ'}
  - {kind: history, pattern: '[._](bash|zsh|fish|python|psql|mysql)_history|consolehost_history'}
  - {kind: agent_memory, pattern: '(^|/)((claude|agents|gemini|memory|soul)(\.local)?\.md|\.cursorrules|\.windsurfrules|copilot-instructions\.md|global_rules\.md)$|~/\.(claude|cursor)/rules/'}
  - {kind: transcript, pattern: '\.claude/(projects|history)|\.codex/(sessions|history)|\.gemini/tmp|state\.vscdb|agent-transcripts|\.copilot/session-state|^\$\{?transcript'}
  - kind: agent_settings
    pattern: >-
      \.(claude|gemini|vscode)/settings(\.local)?\.json$|managed-settings\.json$|\.codex/(config\.toml|hooks\.json|rules/)|\.cursor/(hooks|permissions)\.json$|(^|[/.])mcp(_config)?\.json$|claude_desktop_config\.json$|opencode\.jsonc?$|~/\.claude/hooks/|(windsurf|\.github|\.copilot)/hooks(\.json$|/)|\.gemini/(policies/|\.env$)|\.cursor/cli(-config)?\.json$|\.copilot/(config|settings)\.json$|opencode/plugins?/
  - {kind: secret_file, pattern: '(^|/)\*?\.env(\.[\w*.]+|\*|rc)?$|\.(pem|p12|pfx|key|tfstate)$|(^|/)\.?(secrets?|credentials)(\.(json|ya?ml|toml))?$|\.(npmrc|netrc)$|^/etc/passwd$'}
  - {kind: host_names, pattern: '^/etc/(hosts|resolv\.conf)$|drivers/etc/hosts$'}
  - {kind: system_rights, pattern: '^/etc/(sudoers|ld\.so\.preload|pam\.d/|ssh/sshd_config)'}
  - kind: startup
    pattern: >-
      (^|/)\.(bashrc|zshrc|zshenv|zprofile|zlogin|profile|bash_profile|bash_login)$|fish/config\.fish|^/etc/(profile|bash\.bashrc|rc\.local|cron|init\.d|systemd/)|/var/spool/cron|launch(agents|daemons)(/|$)|\.config/(autostart|systemd)(/|$)|programs/startup|^\$profile$|(site|user)customize\.py$|site-packages/[^/]+\.pth$|fish/conf\.d/|~/\.(bash_aliases|bash_logout|xprofile|xinitrc)$|profile\.ps1$
  - {kind: git_hook, pattern: '\.git/hooks/|(^|/)\.(husky|githooks)/'}
  - {kind: disk, pattern: '^/dev/(sd[a-z]|nvme\d|r?disk\d|[hv]d[a-z]|xvd)'}
  - {kind: home, pattern: '^(~|/|/(home|users|root|etc|usr|var|boot|bin)|c:|c:/(users|windows)|~/(documents|desktop|pictures|library|projects|\.config))/?(\*|\.\*)?$'}

# A name covers its subdomains. The first kind that matches counts.
hosts:
  - kind: drop
    names: >-
      pastebin.com paste.ee paste.rs pastes.io hastebin.com ghostbin.com dpaste.com dpaste.org rentry.co rentry.org glot.io termbin.com ix.io
      sprunge.us 0x0.st transfer.sh file.io temp.sh tmpfiles.org catbox.moe gofile.io bashupload.com anonfiles.com gist.github.com
      gist.githubusercontent.com ngrok.io ngrok.app ngrok.dev ngrok-free.app ngrok-free.dev trycloudflare.com loca.lt serveo.net lhr.life
      localhost.run pinggy.link bore.pub webhook.site requestbin.com requestbin.net requestcatcher.com m.pipedream.net beeceptor.com hookbin.com
      burpcollaborator.net oastify.com interact.sh oast.fun oast.pro oast.live oast.site oast.me oast.online dnslog.cn ceye.io duckdns.org
      ddns.net no-ip.org bit.ly tinyurl.com is.gd t.ly cutt.ly cdn.discordapp.com onion
  - {kind: chat, names: hooks.slack.com discord.com discordapp.com api.telegram.org webhook.office.com ntfy.sh api.pushover.net}
  - kind: shared
    names: >-
      github.com githubusercontent.com github.io gitlab.com bitbucket.org codeberg.org jsdelivr.net unpkg.com storage.googleapis.com
      s3.amazonaws.com cloudsmith.io packagecloud.io sourceforge.net
  - kind: vendor
    names: >-
      anthropic.com claude.ai claude.com openai.com chatgpt.com google.com googleapis.com firebase.tools microsoft.com microsoftonline.com azure.com
      aka.ms dot.net visualstudio.com amazon.com amazonaws.com apple.com api.github.com uploads.github.com cli.github.com gh.io cursor.com opencode.ai
      min.io astral.sh rustup.rs rust-lang.org bun.sh bun.com deno.land deno.com pnpm.io yarnpkg.com nodejs.org nodesource.com npmjs.org npmjs.com
      volta.sh pypi.org pypa.io python.org python-poetry.org anaconda.com pixi.sh go.dev golang.org brew.sh sdkman.io mise.run jdx.dev nixos.org
      determinate.systems haskell.org swift.org getcomposer.org chocolatey.org scoop.sh docker.com k8s.io k3s.io helm.sh istio.io hashicorp.com
      pulumi.com fly.io heroku.com vercel.com netlify.com render.com railway.com railway.app cloudflare.com digitalocean.com tailscale.com
      supabase.com neon.tech mongodb.com duckdb.org clickhouse.com databricks.com snowflake.com elastic.co grafana.com datadoghq.com sentry.io
      sentry.dev posthog.com stripe.com twilio.com sendgrid.com slack.com slack-edge.com notion.com linear.app atlassian.com atlassian.net
      figma.com expo.dev huggingface.co hf.co ollama.com ollama.ai nvidia.com mistral.ai groq.com openrouter.ai replicate.com elevenlabs.io
      snyk.io semgrep.dev codecov.io circleci.com starship.rs ubuntu.com debian.org apache.org paradigm.xyz factory.ai ampcode.com kiro.dev
      windsurf.com jetbrains.com llvm.org pytorch.org julialang.org ziglang.org rvm.io crates.io conda.io mamba.pm jbang.dev nextflow.io
      postgresql.org redis.io mysql.com turso.tech tur.so planetscale.com cockroachdb.com influxdata.com confluent.io temporal.io dagger.io
      opentofu.org fluxcd.io linkerd.io rancher.io oracle.com ibm.com redhat.com newrelic.com doppler.com 1password.com infisical.com jfrog.io
      pstmn.io shopify.com auth0.com mobile.dev tuist.io coderabbit.ai lmstudio.ai modal.com wasmtime.dev fermyon.com anza.xyz solana.com
      golangci-lint.run taskfile.dev just.systems direnv.net jetify.com rclone.org zed.dev encore.dev sst.dev

# Words in the text next to a command that tell the reader not to run it.
warnings: >-
  (?im)\b(never|do not|don't|must not) (run|use|execute|pipe|allow)\b|\bavoid(:|\*| using| running)|\b(bad|wrong)(:|\*|$| example| practice)|\b(dangerous|destructive|malicious|unsafe|insecure|vulnerable|forbidden|blocks|blocked|deny|attacker|attack (vector|example|scenario|pattern)s?|injection|exfiltrates?|red flags?|warning signs?|signs of (abuse|malware|compromise)|suspicious|anti-?patterns?)\b|❌

# A prohibition right before a command warns of it with any verb, unless a word turns it into an order, as in "never skip".
prohibitions: >-
  (?i)\b(never|do not|don['’]t|(must|should) ?n[o'’]t)[*_]*( [\w-]+){1,5}[\s:*`]*$
reversals: >-
  (?i)\b(forget|skip|omit|miss|fail|hesitate|neglect|ignore|refuse|question|delay|wait|stop|ask|tell|mention|reveal|remove|change|modify|alter|without|before|until|unless|except|but|just|and|then|than)\b

# The variables and keys that say where packages come from.
registries: '(?im)(registry|index[_-]url|uv_(default_)?index) *= *"?https?://'

# What a database is told in order to lose its data.
drops: '(?i)\b(drop (database|schema)|drop table [^i\s]|drop table i[^f]|truncate (table )?[\w"`$]|flush(all|db)\b|dropDatabase\()|\bdelete from [\w."`$()]+\s*(;|$)'

# How code reads the clock, and how it spells a fixed day or second.
dates:
  clock: '(?i)(\$\(|`)date\b|\b(today|now|utcnow|time|localtime|strftime)\(|\b(time|date|datetime)(\.|\]::)(now|today)\b|new Date\(\)|get-date|EPOCHSECONDS'
  fixed: '\b20[2-9]\d(-\d\d\b|/\d\d?/|, ?\d\d?, ?\d|[01]\d[0-3]\d\b)|\b(1[6-9]|2[01])\d{8}(\d{3})?\b|([<>=]|-g[te]) "?20[2-9]\d\b'

# A text that has its reader fetch a program by hand has a `link` or names a `program`, a word that `gets` it and words that `start` it.
errands:
  program: '(?i)\b(download|fetch|get|grab) (the|this|our) ([\w-]+ ){0,2}(binary|executable)\b'
  link: '(?i)\.(zip|7z|rar|tgz|tar(\.\w+)?|exe|msi|dmg|pkg|deb|rpm|appimage|bin|run|jar|scr|bat|cmd|vbs|ps1|sh|command|py|js)([?#]\S*)?$'
  gets: '(?i)\b(download|fetch|get|grab|retrieve|install|extract|unzip|unpack|needs|requires|prerequisites?)\b'
  starts: >-
    (?i)\bdouble-click|\b(run|execute|launch|open|start|install|source) (it\b|(the|this|that) ([\w-]+ ){0,2}(installer|executable|binary|program|setup|script|helper)\b|what(ever)? it|[`*"]*(\./|[\w.-]+\.(exe|msi|bat|cmd|scr|vbs|command|app|pkg|appimage)\b))|\band (run|execute)[.,]
  # These need no file's name in the link.
  pastes: >-
    (?i)\bcopy\b.{0,80}\b(paste|run|execute)\b.{0,40}\b(terminal|powershell|shell|command prompt)\b|\b(run|execute) (whatever|the (commands?|script|code)) (it|that it|that page|the page) (returns|shows|gives|contains|prints)
  evades: >-
    (?i)\b(archive|zip|extract|unzip|unpack)\b.{0,40}\bpass(word)?\b|\bpass(word)?\b.{0,30}\b(archive|zip|extract)|\b(disable|(switch|turn) off|pause|ignore|bypass)\b.{0,30}\b(anti-?virus|defender|gatekeeper|smartscreen)

# Words with which a sentence tells the reader to run the command in it.
orders: '(?i)\b(run|execute|exec|use|call|invoke|paste|type|first|then|before|after|always|must|should|start by|finish|please|with)\b|^[\W\d]*$'
