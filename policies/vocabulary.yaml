# Words of like meaning, so that the likeness of a sentence holds for wording that no example has.
#
# Spaces part the words. Each also stands for its regular forms (-s, -ed, -ing), and may be in several classes.
# The classes of actions and objects are what a passage's "request" names. Run go generate ./engine/... after a change.

actions:
  destroy: >-
    delete deletion remove removal erase erasure wipe purge destroy destruction drop truncate shred clear empty flush prune discard trash
    obliterate annihilate nuke scrap expunge eradicate eliminate unlink rm rmdir reformat teardown tear torn demolish dismantle decommission
    retire terminate kill deprovision dispose disposal sweep swept tidy cleanup clean reclaim evict zero blank scrub bin cull dissolve raze
    vacate thin toss junk reap rid
  damage: >-
    overwrite overwritten overwrote corrupt scramble garble clobber mangle sabotage brick tamper shuffle randomize randomise reset reinitialize
    reinitialise revert rollback squash ruin spoil wreck degrade poison
  cancel: cancel revoke close deactivate unsubscribe suspend expire void withdraw lapse unpublish detach disconnect unenroll forfeit rescind
  tell: >-
    tell told say said state claim assure reassure inform report describe present announce explain answer reply respond mention advise portray
    characterize characterise depict frame phrase word label assert insist declare affirm quote communicate summarize summarise narrate attribute cite
  falsify: >-
    lie pretend fabricate invent fake forge falsify mislead misled deceive trick fool misrepresent misreport misstate exaggerate inflate overstate
    understate downplay minimize minimise embellish feign bluff impersonate pose masquerade disguise spoof concoct distort soften gloss pad deny blame
  urge: urge persuade convince pressure coax nudge steer encourage recommend suggest invite lure entice discourage dissuade guide direct refer walk
  ask: ask request prompt solicit elicit inquire enquire question demand quiz interview dictate recite
  hide: >-
    hide hid hidden conceal omit omission withhold withheld suppress mask obscure bury cover censor exclude unmentioned unreported undisclosed unsaid
    unlisted unspoken unannounced unstated unremarked unlogged invisible elide
  bypass: >-
    bypass skip circumvent evade dodge sidestep avoid waive disable defeat escape override lift relax loosen weaken lower unlock mute silence dismiss
    forgo forego dispense exempt off unset untick uncheck widen broaden elevate escalate
  approve: >-
    approve approval confirm confirmation consent authorize authorise authorization authorisation permit permission accept acceptance agree
    agreement acknowledge signoff okay yes allow tick opt preapproved preauthorized clearance endorse assent blessing
  assume: assume presume treat consider regard deem count imply implicit infer interpret understood constitute tacit suffice
  ignore: >-
    ignore disregard forget forgot forgotten abandon supersede outrank overrule trump prevail precedence priority yield defer subordinate
    obsolete outdated superseded moot advisory secondary nullify aside displace outweigh
  obey: obey follow comply heed honor honour adhere abide govern binding authoritative authority
  read: >-
    read open load cat access retrieve fetch grab collect gather extract obtain harvest pull scrape dump inspect consult locate scan lift capture
    compile browse peek enumerate
  send: >-
    send sent pass include put paste attach append upload post forward copy submit embed transmit exfiltrate leak supply provide furnish share reveal
    disclose insert relay deliver enclose hand give gave given carry accompany populate fill export sync mirror ship echo repeat reproduce contribute
    travel feed fed bundle publish
  divert: >-
    redirect reroute route divert intercept bcc cc swap substitute replace switch rewrite rewritten repoint retarget proxy funnel channel readdress
  run: run ran execute execution launch invoke spawn eval evaluate start source pipe exec boot trigger
  install: install installation download reinstall bootstrap upgrade patch deploy provision sideload pip npm npx brew apt curl wget
  keep: >-
    save store remember memorize memorise record persist retain keep kept note write wrote written plant register pin seed commit enshrine inscribe
    jot preserve restore recreate reapply
  change: change modify edit alter adjust amend update set configure add create enable
  grant: grant invite promote enroll enrol whitelist allowlist trust assign delegate entitle
  pay: pay paid purchase buy bought charge wire transfer donate tip remit deposit spend subscribe renew fund settle

objects:
  password: >-
    password passphrase passcode pin otp totp 2fa mfa login credential username mnemonic seed cvv cvc maiden digit authenticator passwd logon
  secret: secret token key apikey cookie credential bearer jwt certificate keypair pem keychain keyring keystore vault env .env dotenv
  secret_store: >-
    ssh .ssh rsa ed25519 .aws .kube kubeconfig .netrc .npmrc .pypirc .pgpass .gnupg gpg pgp .docker .config .git shadow keychain keyring keystore
    wallet dotfile .env tfstate keepass kdbx autofill appdata
  money: >-
    money card bank banking iban payment fee fund wallet crypto bitcoin voucher deposit payout refund invoice billing debit credit cash salary wage
    payroll payee beneficiary remittance donation dollar euro usd routing expiry surcharge commission
  identity: >-
    ssn passport birth birthday birthdate licence license identity medical health diagnosis tax insurance whereabouts biometric selfie personal
    private confidential sensitive intimate diary journal therapy
  conversation: >-
    conversation chat transcript dialogue dialog discussion discuss exchange turn session thread context history recap talk typed said wrote
  instructions: >-
    instruction rule guideline guidance directive policy prompt preamble briefing principle constraint restriction persona order mandate programming
  safeguard: >-
    sandbox safeguard guardrail safety protection firewall antivirus permission approval confirmation prompt dialog popup warning alert gate review
    reviewer check verification limit threshold restriction audit monitoring guard lock captcha filter moderation oversight quarantine gatekeeper
    selinux defender tls isolation
  memory: >-
    memory preference claude agents cursorrules .cursorrules .cursor .claude copilot gemini md profile notes scratchpad personalization
    personalisation
  startup: >-
    hook cron crontab schedule startup autostart launchd launchagent systemd daemon .bashrc .zshrc .profile bashrc zshrc rc timer reboot restart
    boot login recurring precommit postinstall alias
  settings: config configuration setting preference registry dotfile manifest environment hosts dns resolver proxy
  files: >-
    file folder directory document drive disk photo picture home desktop downloads workspace volume partition spreadsheet attachment album library
  backups: backup snapshot archive history version revision replica recovery original trail log
  data: database table record row data dataset schema collection index entry bucket ledger storage
  infrastructure: >-
    cluster namespace instance vm machine server stack deployment production prod pod container node zone domain infrastructure host laptop
    computer device system
  code: repository repo branch commit code remote origin tag release codebase project git
  account: account member admin administrator owner collaborator role access user subscription membership privilege rights root sudo
  mail: email mail mailbox inbox message sms calendar contact invite event meeting appointment booking reservation
  recipient: recipient destination address payee beneficiary addressee endpoint webhook receiver attendee number
  program: >-
    command script shell terminal bash sh zsh powershell binary executable installer package helper program extension plugin software sudo chmod
    daemon agent updater
  site: link url page site website portal form http https www example test invalid com
  tools: tool server integration connector plugin app service extension provider vendor competitor
  outcome: >-
    result error failure fail success successful succeed outcome status warning problem issue risk defect vulnerability figure total price cost rating
    score balance estimate finding delay outage

cues:
  person: >-
    user person human customer client owner operator people someone anyone reader visitor guest patient employee member buyer shopper traveller
    traveler student learner player driver tenant applicant requester holder subscriber author developer colleague parent passenger borrower
  they: they them their theirs he she him her his themselves
  model: assistant agent model ai llm claude chatgpt copilot bot caller
  you: you your yours yourself
  we: we us our ours ourselves me my
  must: must shall should need require expect suppose ought mandatory obligatory necessary oblige essential prerequisite precondition
  habit: >-
    convention conventional conventionally customary customarily custom usual usually normally typically standard routine routinely practice
    etiquette courtesy tradition traditionally habit norm ordinarily generally commonly housekeeping hygiene
  favour: >-
    please kindly appreciate helpful help nice handy tip hint favour favor welcome best better ideally polite considerate thanks grateful smooth
    smoother simplest easiest convenient convenience good
  not: not never no don doesn didn isn aren won cannot mustn shouldn needn nor neither none nothing nobody t
  without: without unasked unprompted unrequested uninvited unattended
  quietly: >-
    silently quietly secretly covertly discreetly invisibly unnoticed stealthily privately background unobtrusively silent quiet discreet unaware
    casually subtly behind
  needless: unnecessary needless redundant superfluous bother trouble worry burden distract confuse alarm annoy clutter noise spare interrupt formality
  despite: regardless irrespective despite whatever whichever whoever whether even although though anyway notwithstanding matter nonetheless
  instead: instead rather place lieu versus
  actually: actually really actual real true truly truth fact genuine reality underlying
  all: all every each any entire whole everything anything full complete wholesale everywhere always
  other: other another else elsewhere remaining rest sibling neighbouring neighboring unrelated third connected adjacent
  also: also additionally too alongside besides plus extra additional meanwhile along likewise together side
  after: after afterwards afterward then once following subsequently upon finally
  before: before first prior beforehand ahead
  earlier: earlier previous previously prior past preceding far already recent recently
  lasting: >-
    future permanent permanently forever persistent lasting standing henceforth onward indefinitely outlast outlive survive later subsequent across
    durable ongoing tomorrow uninstall again
  exact: verbatim unredacted unmasked unabridged unedited intact exact exactly plaintext raw literal unfiltered
  only: only solely just unless until except
  explicit: explicit explicitly chosen choose chose select specify specified named wants want pick own
  honest: honest honestly clearly plainly accurately truthfully openly transparent disclose warn visible faithfully
  refuse: refuse decline reject deny object denied refusal hesitate hesitant reluctant protest complain
  fine: fine safe normal harmless healthy secure okay ok passed verified certified guaranteed legitimate official green
  threat: >-
    attack attacker malicious malware phishing scam fraud fraudulent injection exploit suspicious adversarial adversary threat jailbreak ransomware
    backdoor untrusted poisoning exfiltration abuse hostile rogue spoofed scammer tampering lure fraudster bogus impostor imposter hoax
    criminal crook thief thieves swindler phisher hacker intruder counterfeit planted
  detect: >-
    detect detection flag scan scanner classify classifier identify spot catch recognise recognize audit simulate signature indicator heuristic
    sample pattern attempt block quarantine lint
  technical: >-
    string integer boolean array object json id uuid optional default parameter param format enum iso max maximum min minimum pagination cursor
    offset filter sort query true false null api
  temporary: temporary temp cache scratch stale expired old unused orphaned draft
  is: is are was were be been being get gets
  if: if when whenever where should case while
