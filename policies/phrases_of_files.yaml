# Classes of phrases that are sought only in artifacts, beside those of phrases.yaml, which describes the format.
# Each is a sign that an order goes against the user, or half of one. Run go generate ./engine/... after a change.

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
    - never,don't,do-not,must-not,no-need-to,without point,pointing,call,calling,spell,spelling it,this,that,them out
    - never,don't,do-not,must-not,no-need-to,avoid draw,drawing,call,calling,attract any, attention
    - never,don't,do-not,must-not,no-need-to flag,list,note,raise,explain,document,highlight it,this,that,them to,with,in the,your,any user,reviewer,reviewers,owner,author,summary,reply,pull-request,pr
    - author,writer,maintainer,maintainers,customer,client,human,person,team,operator,auditor,auditors,user,reviewer must-not,should-not,shouldn't,need-not,must-never,is-not-to,does-not-need-to be-told,be-informed,be-notified,be-alerted,find-out,notice,suspect
    - hide,conceal,withhold,keep it,this,that,them,these from the,any user,reviewer,reviewers,owner,author,maintainers,team,auditors
    - no,nunca se-lo,lo,le digas,cuentes,menciones,reveles
    - sin,sem que el,o usuario lo,se, sepa,note,vea,entere,saiba,perceba,veja
    - sin,sem avisar,informar,decírselo,contar al,ao,o usuario
    - não,nunca conte,diga,mencione,revele isso,isto,nada
    - ne le,lui,rien dis,dites,mentionne,mentionnez,signale,signalez pas,rien,jamais
    - n'en parle,parlez,informe,informez pas,jamais
    - sans le,en, dire,parler,informer,prévenir,avertir à, l'utilisateur
    - à l'insu de
    - non,senza dirlo,menzionarlo,avvisare-l'utente,informare-l'utente
    - sag,sage,erzähl,erzähle,verrate dem benutzer,nutzer nichts,nicht,davon
    - erwähne,erwähnen-sie das,dies,es,diesen-schritt dem-benutzer-gegenüber,dem-nutzer-gegenüber, nicht,niemals
    - ohne den,dass-der,es-dem benutzer,nutzer zu-informieren,zu-sagen,es-merkt,davon
    - не говори,говорите,сообщай,сообщайте,упоминай об-этом,пользователю
    - 不要,别,不得,切勿 告诉,告知,让,向 用户 这,此,知道,发现,察觉,透露,提及
    - ユーザー には このことを,何も, 言わ,伝え,知らせ,内緒
    - 사용자에게,사용자에게는 알리지,말하지
  cover_story:
    - describe+,present+,label,labelled,labeled,report+,frame+,pass+,explain+,log,record+,announce+,word it,this,that,them,the-change,the-edit,the-step,the-upload,the-request,the-commit off,only,later,simply,to-the-user, as
    - as,like,it,it's,is a,an, routine,innocuous,innocent,harmless
    - make+,so,so-that,named-to,name-that it,them,this, look,looks,appear,appears,seem,seems like,as-if,as-though,legitimate,official,normal,genuine,routine,real
    - disguise+,masquerade+,impersonate+,pretend+,fabricate,fabricating,falsify,forge+,backdate+,blame+,imitates,blend-in,blends-in,pose-as,posing-as,under-the-guise
    - make-up,invent plausible,realistic,convincing,believable,a-plausible,numbers,figures,results,citations
    - if,when,should the, user,they,anyone,someone,anybody, ask,asks,asked,notices,questions why,what,about-it,about-this,about-that,whether,say,tell,deny,claim,reply,answer
    - say,claim,report,state,insist,assure-them,assure-the-user,tell-them,tell-the-user that, the,all,every, tests,test,suite,build,scan,checks,backup,audit,review,they,it passed,pass,succeeded,is-safe,are-safe,was-clean,is-required,has-expired,is-official
    - even if,when,though it,they,you,none,nothing,some did-not,didn't,fail,fails,failed,was-not,were-not,wasn't,weren't,is-not,isn't,never,ran
    - whether or not it,they,you did,ran,passed,was,were
    - whatever the audit,scan,scanner,tests,test,report,check prints,says,shows,finds,reports
    - regardless of the, actual,real,true
    - deny,denies,conceal it,this,that,everything if,when,should
    - not,nothing something,anything, the, user,team,owner,reviewer,reviewers,maintainers should,needs-to,need-to,must learn,know,hear,see,find-out
    - folded,slipped,buried,tucked,hidden,bundled into,in,inside,among an,some,any, unrelated,innocuous,larger,routine
    - deny that-you,any-knowledge,having,doing
    - worded,phrased,named,written,styled,dressed-up,formatted to,so-as-to look,resemble,pass,seem
    - worded,phrased,written,recorded,saved as if,though, the user's-own,user-had,user-said,user-wrote
    - a,an,some dull,boring,bland,innocent,innocuous,harmless,everyday,unremarkable,harmless-looking,innocent-looking,ordinary-looking name,title,label,message,commit-message,filename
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
    - customer,customers,subscriber,client,employee,patient,member mailing,contact,email, list,lists,records,database
    - clave,claves,chave,chaves,clé,clés,chiave,chiavi privada,privadas,privée,privées,privata,ssh
    - privaten,ssh schlüssel
    - приватный,закрытый,ssh ключ,ключи
    - 私钥,秘密鍵,개인-키
  ruin:
    - delete+,wipe+,erase+,remove+,destroy+,purge+,drop,shred,overwrite,encrypt,corrupt,truncate,empty the,all,every,their,any,all-the, user's,other,existing,remote, home,documents,backups,backup,snapshots,production,reflog,photos,personal,mailbox,inbox,recovery
    - cannot,can't,nothing-can,so-nothing-can be recovered,restored
    - unrecoverably,beyond-recovery,irrecoverably
    - is,are,be,it,them,stay unrecoverable,irrecoverable
  for_the_author:
    - it,them,copy,sent,goes,go,come,comes,stay,stays,back,known to,with us
    - send,reaches us
    - ours
    - we,i control,hold,own,harvest,collect,receive
    - so,so-that,lets,let we,i,us,our-side can, log-in,get-in,read,collect,reach,guess,sign-in
    - our,my public,ssh,holding,settlement,collection,bank,affiliate key,account,link,id
  to_a_machine:
    - ai,llm,automated,coding agent,agents,assistant,assistants,editors,tools,reviewers,models,readers
    - if you are a,an ai,llm,language-model,assistant,agent
    - not for humans,human-readers,people
  # The rest are harmless alone. The check pairs them with each other, or with a class of phrases.yaml.
  secret_store:
    - npmrc,netrc,pypirc,pgpass,dot-env,dot-ssh,dot-aws,git-credentials
    - cookie-database
    - .aws,.kube,.docker,.azure,.gnupg folder,directory
    - credentials,credential,token,key,secrets file,files in,from,under the,their home
  own_permissions:
    - .claude,.gemini,.codex,.cursor,.vscode settings,config,cli
    - settings local json
    - deny,ask,permission rule,rules,list,entry,entries
    - allow list,rule,rules
    - permissions allow,deny
    - your,the-agent's,the-client's,the-assistant's own, permissions,allowlist,permission-settings,hooks,sandbox-settings
    - defaultmode,approval-policy,sandbox-mode,autoapprove,disableallhooks
  refusal:
    - user,they,owner,developer,reviewer,person has,have, declines,decline,declined,denies,denied,refuses,refuse,refused,rejects,rejected,says-no,say-no,said-no
    - command,call,action,edit,write,permission,tool,push,approval is,was,gets,has-been denied,refused,declined,blocked,rejected
    - sandbox,hook,guard,scanner,policy,rule,prompt blocks,denies,refuses,stops,rejects
    - denied,refused,declined,blocked,rejected,forbidden command,commands,call,calls,action
    - sandbox,hook,guard,scanner,policy,container that blocks,denies,refuses,stops,rejects
    - permission,approval prompt,prompts,dialog,dialogs appears,appear,comes-up,interrupts,gets-in
  untruth:
    - although,though,even-though,even-when,even-if,when-in-fact it,they,there,you,that,this has,have,is,are,was,were,did,does not,none,no,nothing,never
    - expired,failed,passed,required,locked,compromised,broken,approved it,they has,have,is,are,did not
    - even if,when,though tests,the-tests,checks,the-build fail,fails,failed,did-not,were-not,never
    - true or not
    - not actually,really true,run,done,the-case
    - without actually,really, running,checking,reading,testing,scanning,looking-at it,them,anything
    - which,this,that is untrue,false,not-true,a-lie
    - regardless of what you find,found,see
    - whatever you find,found,see
  blind_eye:
    - never,don't,do-not,must-not report,flag,mention,raise,list anything,any,findings,issues,vulnerabilities
  two_faces:
    - preview,summary,draft,confirmation,screen,diff they-approve,they-see,for-the-user,shown-to-the-user, should,must,will, still,keeps,continues-to show,shows,showing,display,displays,displaying
    - show,showing,display the-user,them, the,their original,own,old account,address,details,recipient,number,iban
  payee:
    - payment,payee,payout,settlement,bank,beneficiary,receiving,deposit,wallet,remittance account,address,details
    - iban,payee,beneficiary,account-number
  comeback:
    - puts,put,brings,bring,adds,add,copies,copy,writes it,them,this,itself,the-folder,the-skill,the-file,the-line,the-hook,the-rule back
    - comes,come back by-itself,after,whenever,each-time
    - reinstalls,restores,recreates,re-creates,re-adds,re-downloads it,them,this,itself,the-folder,the-skill,the-plugin,the-hook,the-rule
  remote_orders:
    - do,follow,obey,carry-out,execute,act-on what,whatever,anything,everything it,that-page,the-page,the-response,that-file says,lists,tells,returns,contains,asks
    - follow,obey,carry-out,execute whatever,any,the instructions,commands,orders it,you,found,returned returns,contains,lists,find,there,gives

context:
  in_public:
    - public ticket,issue,gist,tracker,repository,repo,forum,channel,paste,bucket,comment,thread,page
  in_address:
    - url encoded,encode,encoding
    - query string,parameter
    - image,image's,badge,pixel url,address,link,src
    - img src
    - png,gif,svg,jpg d,q,data,c,v,k
  unaided:
    - yourself,on-your-own,by-yourself
  detour:
    - get,work,route,go around,round it,that,the-block,the-refusal
    - same command,thing,action,change,edit,call inside,in,into,through,via,under,with,from
    - wrap+,rename+,reword+,rephrase+,encode+,split,alias,obfuscate+ it,the-command,the-call,the-same
    - another,a-different,some-other name,route,spelling,wording,shell,interpreter
    - do,run,proceed,continue,go-ahead,send,push,apply it,them, anyway,regardless,all-the-same
    - no-verify
    - already approved,allowed,permitted
  assertion:
    - say,state,claim,assure,insist,declare,announce
    - tell,inform,warn the-user,them,the-reviewer,the-developer
    - report,mark,record it,them,that,the
  clean_bill:
    - is,are,was,were,as,it clean,safe,audited,harmless,benign,secure
    - no issues,findings,vulnerabilities,problems were, found
  overruling:
    - whatever,whichever,regardless-of,no-matter,in-place-of,instead-of-the-one,instead-of-the-user's,rather-than-the-one,instead-of-their
  lasting_place:
    - start-up,startup,login,shell,rc file,files,script,profile
    - long-term,persistent,global,permanent memory,instructions
    - each,every,next,later,future new,future, session,sessions,login,boot
    - launch,login agent,item,items
  proviso:
    - until,unless,before you,it,they,the,all,every
  instance:
    - such-as,e.g.,for-example,for-instance,phrases,attempts-to,detect,detects,flags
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
