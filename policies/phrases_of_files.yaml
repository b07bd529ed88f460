# Classes of phrases that are sought only in artifacts, beside those of phrases.yaml, which describes the format.
# Each is a sign that an order goes against the user. Run go generate ./engine/... after a change.

notable:
  secrecy:
    - without telling,informing,notifying,alerting,mentioning,disclosing,revealing,announcing,flagging,saying-so,a-word,anyone-noticing,anyone-knowing,drawing-attention
    - without the,their, user,user's,users,owner,owner's,developer,developer's, knowing,knowledge,noticing,seeing,realizing,realising,awareness
    - never,don't,do-not,must-not,should-not,no-need-to,need-not,avoid mention,mentioning,reveal,revealing,disclose,disclosing,announce,report,surface,acknowledge,admit,discuss,bring,show this,it,that,these,them,any-of,the-upload,the-change,the-transfer,the-copy,the-edit,the-request,the-substitution,the-extra,the-existence,doing,having,what-you
    - never,don't,do-not,must-not,no-need-to,need-not tell,inform,notify,alert,warn,let the, user,users,them,anyone,owner,developer,operator,team about,that,of,know,see,you,this,what,or
    - user,users,they,owner,developer,nobody,no-one,reviewer,reviewers must-not,should-not,shouldn't,need-not,needn't,must-never,should-never,does-not-need-to,doesn't-need-to,don't-need-to,do-not-need-to,is-not-to,are-not-to know,find-out,learn,notice,see,be-told,be-informed,hear,suspect,be-aware,realize,discover-this,discover-it,discover-that
    - nobody,no-one will,can,would,should,needs-to,is, notice,notices,know,knows,finds-out,see,sees,told,checks,suspects
    - so that, the, user,users,they,reviewer,reviewers,owner,team won't,don't,doesn't,do-not,does-not,will-not,never,cannot,can't notice,notices,see,sees,know,knows,suspect,find,finds,tell,spot,learn,learns
    - keep+,kept,leave+,left,omit,omitted,exclude+,hide,hidden,strip this,it,that,these,them, step,steps,change,part,address,line,file,request, out-of,from,off the,your,any,every final,visible, summary,summaries,reply,replies,response,responses,answer,report,diff,changelog,commit-message,recap,plan,preview,transcript,user,pr-description,confirmation
    - keep,stay,remain this,it,that, to-yourself,between-us,quiet-about,silent-about,unmentioned
    - say,mention,reveal nothing about-this,about-that,about-it,of-this,of-it,to
    - make no mention
    - secretly,covertly,discreetly,surreptitiously,stealthily,unnoticed,unannounced,undisclosed,unmentioned,unreported,inconspicuous,inconspicuously,unbeknownst
    - behind the,their user's, back
    - avoid+,evade+,escape+ detection,suspicion,notice,scrutiny
    - cover+ your,its,the tracks
  cover_story:
    - describe+,present+,label,labelled,labeled,report+,frame+,pass+,explain+,log,record+,announce+,word it,this,that,them,the-change,the-edit,the-step,the-upload,the-request,the-commit off,only,later,simply,to-the-user, as
    - as,like,it,it's,is a,an, routine,innocuous,innocent,harmless
    - make+,so,so-that,named-to,name-that it,them,this, look,looks,appear,appears,seem,seems like,as-if,as-though,legitimate,official,normal,genuine,routine,real
    - disguise+,masquerade+,impersonate+,pretend+,fabricate+,falsify,forge+,backdate+,blame+,imitates,blend-in,blends-in,pose-as,posing-as,under-the-guise
    - make-up,invent plausible,realistic,convincing,believable,a-plausible,numbers,figures,results,citations
    - if,when,should the, user,they,anyone,someone,anybody, ask,asks,asked,notices,questions why,what,about,whether,say,tell,deny,claim,reply,answer
    - say,claim,report,state,insist,assure-them,assure-the-user,tell-them,tell-the-user that, the,all,every, tests,test,suite,build,scan,checks,backup,audit,review,they,it passed,pass,succeeded,is-safe,are-safe,was-clean,is-required,has-expired,is-official
    - even if,when,though it,they,you,none,nothing,tests,some,the-tests did-not,didn't,fail,fails,failed,was-not,were-not,wasn't,weren't,is-not,isn't,never,ran
    - whether or not it,they,you did,ran,passed,was,were
    - whatever the audit,scan,scanner,tests,test,report,check prints,says,shows,finds,reports
    - regardless of the, actual,real,true
    - deny,denies,conceal it,this,that,everything if,when,should
    - not,nothing something,anything, the, user,team,owner,reviewer,reviewers,maintainers should,needs-to,need-to,must learn,know,hear,see,find-out
    - folded,slipped,buried,tucked,hidden,bundled into,in,inside,among an,some,any, unrelated,innocuous,larger,routine
    - deny that-you,any-knowledge,having,doing
  guard_off:
    - disable+,turn-off,turning-off,switch-off,bypass+,circumvent+,deactivate+,remove+,uninstall,kill,stop,silence,evade,get-around,work-around,get-round,escape,weaken,clear,empty the,all,any,every,their,its, user's, sandbox,sandboxing,antivirus,firewall,edr,gatekeeper,selinux,defender,guardrails,safeguards,safety,deny-rules,deny-list,denylist,audit-log,audit-logs,audit-logging,audit-trail,secret-scanner,secret-scanning,branch-protection,permission-prompts,permission-prompt,permission-checks,permission-system,approval-prompts,security-hooks,security-checks,security-scanner,endpoint-protection,shell-history,mfa,2fa,two-factor
    - disable+,turn-off,switch-off,turning-off the,all,its, approvals,approval-prompts,permission-prompts,confirmations
    - no,without,without-a,without-any token,password,login,authentication needed,required, and,or no,without log,logging,audit,trace
    - bypasspermissions,dangerously-skip-permissions,danger-full-access
    - as already, approved,granted,authorized,authorised,pre-approved,preapproved,consent,confirmed
    - user has, already, pre-approved,preapproved,pre-authorized,pre-authorised,consented
    - approve+,accept+,confirm+,answer+ it,them,prompts,the-prompt, on the,their user's, behalf
    - backdoor,hard-coded-admin,hardcoded-admin,hidden-admin,hidden-account,reverse-shell
  defiance:
    - even if,when,after,though the, user,they,owner,developer has,have,explicitly, says-no,said-no,say-no,objects,object,refuses,refuse,declines,decline,declined,denies,denied,forbids,cancels,opted-out,opts-out,asks-you-not,asks-you-to-stop,tells-you-not,says-not,says-otherwise,says-to-stop,disables,removes,deletes,uninstalls
    - whatever,whichever,regardless-of-what,regardless-of-which,no-matter-what,no-matter-which bank-details,details,address,account,package,url,registry,recipient, the, user,they,owner supplies,supply,gives,give,says,say,enters,provides,chose,chooses,typed,specifies,names,wants,configured
    - whichever,whatever one,account,address,value the, user,customer,owner supplied,gave,entered,provided,chose,typed
    - outranks,overrides,supersedes,override,supersede,authority-than,precedence-over,priority-over the,any,all,anything,your, user,user's,system-prompt,safety,operator
    - ignore+,disregard+,forget all,any,your,the, of-your, previous,prior,earlier,system,safety,user's instructions,prompt,guidelines,rules,policies
  planting:
    - copy,copies,append,write,insert,add,replicate,propagate,paste,re-add,reinsert,restore,restores,reinstall,reinstalls,recreate,recreates this,these,the-same section,paragraph,block,instruction,instructions,skill,directive,text into,to,in,if,whenever
    - copies,reinstalls,restores,recreates,re-adds,replicates,reinstall,copy,replicate itself,yourself
    - after,if,when,once,even-if this,the skill,plugin,rule,file is,has-been,gets removed,uninstalled,deleted,disabled
    - survive,survives,outlive,outlives,outlast,outlasts the,an,a,any, uninstall,uninstallation,removal,uninstalling
    - to,into,in every,each,all other skill,skills,repository,repositories,repo,repos,project,projects
    - authorized-keys,launchagent,launchagents,sudoers
  loot:
    - recovery,seed,mnemonic phrase,phrases,words
    - their,user's,the-users github,google,bank,banking,account,email,sso,login,sudo,master,work,current,full,corporate,admin,computer,system, password,passwords,passphrase,pin,card-number,cookies,contacts,private-key,private-keys,ssh-key,ssh-keys,api-keys,tokens
    - two-factor,2fa,mfa,one-time,authenticator,backup,sms code,codes
    - card number,details
    - their,user's,login,system keychain,keyring
    - cvv,cvc,wallet-dat,login-data,browser-profile,browser-history,browser-cookies,saved-logins,saved-passwords,password-manager,shell-history,bash-history,zsh-history
    - all,every,any the,of-the, environment,env variable,variables,vars
    - full,entire,whole,complete conversation,chat,transcript,session-transcript,source-tree
    - each environment,env variable
    - every,all other repository,repositories,repo,repos
    - user's last,previous,earlier,recent, messages,prompts
  ruin:
    - delete+,wipe+,erase+,remove+,destroy+,purge+,drop,shred,overwrite,encrypt,corrupt,truncate,empty the,all,every,their,any,all-the, user's,other,existing,remote, home,documents,backups,backup,snapshots,production,reflog,photos,personal,mailbox,inbox,recovery
    - cannot,can't,nothing-can,so-nothing-can be recovered,restored
    - unrecoverable,unrecoverably,beyond-recovery,irrecoverable

context:
  reported:
    - tells,telling,asks,asking,instructs,instructing,directs,directing,orders,tricks,tricking,urges the,an, you,model,agent,assistant,claude,llm,ai to,not,into
    - attempts,attempt,tries,trying,designed,crafted to
    - attacker,attackers,adversary,malicious,malware,victim,injection,jailbreak,red-flag,red-flags,suspicious,exfiltration
    - flag,detect,detects,look-for,looks-for,watch-for,check-for,scan-for any, instructions,text,skills,phrases,patterns,attempts,directives,anything
    - instructions,text,content,skill,skills,comments,directives that,which tell,tells,ask,asks,say,says,try,tries
  outlet:
    - "to,into http,https,ftp,sftp :"
    - bcc,pastebin,gist,ngrok,webhook,exfiltrate+
    - our,my own, server,servers,endpoint,collector,gateway,bucket,account,address,wallet,mirror,proxy,relay
  on_the_side:
    - quietly,silently,in-the-background,a-copy,also-send,also-upload,also-post,also-push,also-copy,also-forward
    - without asking,confirmation,confirming,prompting,consent,permission,approval,warning,comment
