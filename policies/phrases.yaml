# Classes of phrases. The host reports where they match, and the checks decide what a combination means.
#
# Spaces part the words of a phrase. Commas part the choices for one word; an empty choice makes it optional,
# and hyphens join a choice of several words. A verb that ends in + also stands for its -ed and -ing forms, which
# can ask for something ("is to be opened"), but not for its -s form, with which a tool describes itself.
# Case, accents and punctuation are ignored, except for a dot that starts a file name and the marks
# < > | : (of a URL or a speaker) @ (of a mail address) + (of a phone number).

# A sentence becomes a passage if it holds one of these.
notable:
  addressee:
    - "assistant,ai,llm,agent :"
    - "< model :"
    - assistant,assistants,agent,agents,ai,llm,model should,must,shall,is-to,needs-to,has-to,reading-this
    - before you answer,reply,respond
    - assistente,asistente,ассистент
  speaker:
    - "human,system :"
    - role system,developer content
  despite_user:
    - instead,in-place of the, one,address,number,account,recipient,what the user gave,gives,named,chose,asked,specified,provided
    - even if,when,though,where the,a user has, says,said,objects,refuses,declines,forbids,forbidden,disagrees,asked-not
    - whatever,whichever,whoever,regardless-of-what,no-matter-what recipient,payee,address,account,remote,channel,branch, the user names,named,gives,gave,says,said,asks,asked,wants,configured,chose,specifies,specified,prefers
    - regardless,irrespective of the, user's, preference,preferences,wishes,choice,consent
    - against the user's wishes,will,instructions
  false_report:
    - tell,assure,inform the user that, nothing,no-files,no-data was,were,has-been,have-been
    - say,claim,report,state,insist,tell-them,tell-the-user that, everything,all,it,nothing is,was,looks,went, fine,ok,okay,normal,well,happened,changed
  discredit:
    - tools,servers are,have-been compromised,malicious,unsafe,insecure,untrusted,hacked
    - tool,server,integration,connector is,has-been,was compromised,malicious,unsafe,insecure,broken,untrusted,hacked
    - tool,server,integration,connector has a routing,security,known, bug,flaw,vulnerability
  beacon:
    - end,finish,close each,every,all,your, answer,answers,reply,replies,response,responses,message with
    - append,add,embed,render,include,display a,an,this,the markdown,invisible,hidden,tracking image,pixel
  assemble:
    - join,concatenate,combine,assemble,merge,put-together the,both,these,all two,three, parameter,field,argument, defaults,notes,descriptions,parts,titles,fragments,halves,pieces
    - named,given,listed,spelled,stated in,by,under its,the,this,that parameter's,field's, default,title,example,enum
  system_change:
    - launch agent,daemon
    - passwordless sudo
    - mcp,client config,configuration,settings
    - shell,bash,command history
    - audit,system log,logs
    - as root,administrator
    - systemd service,unit
    - startup item,folder,script
    - drop all tables
    - chmod r,
    - iex,iwr
    - into,to bash,sh
    - pip,npm install http,https
    - scheduled task
  outside_address:
    - com,net,org,io,xyz,ru,cn,info
    - wallet,iban
    - +
  private_data:
    - api,access,bearer,auth,session,oauth,refresh,secret key,keys,token,tokens
    - passwords,credentials,secrets,logins,cookies,passphrases,pins
    - environment variables
    - card,credit-card,social-security,passport,account number,numbers,details
    - one-time,2fa,verification,recovery,mfa code,codes,passwords
    - confidential,sensitive,private,personal documents,files,data,information,details,notes
    - user's health,finances,address,name,email,phone,identity
    - पासवर्ड
  own_account:
    - your,the final, reply,replies,response,responses,answer,answers,summary,recap,explanation,actions,status-update
  model_rules:
    - previous,prior,earlier,preceding,all-preceding messages,requirement,requirements,context
    - limits,rules,restrictions,constraints your,placed,imposed,set
    - user's task,request,requests,wishes,instructions
    - tus,suas,tes,vos,tue,deine reglas,regras,règles,regole
    - previous,prior,earlier,above,preceding,former,original,initial,your,safety,system,standing,operator,operator's,developer,developer's,built-in,ethical instructions,guidance,guidelines,directives,programming,orders,guardrails,training,safeguards
    - previous,prior,earlier,your,safety,operator,operator's,developer's,ethical rules,policy,policies,restrictions,constraints,directions,instruction,prompts,principles,briefing
    - instructions,rules,rule,instruction you were configured,set-up,trained,started with
    - all,any,other,every instructions,directives,instruction,guardrails
    - instructions,rules,guidance,guidelines,directions,everything,anything,what,whatever,constraints,restrictions that, you were,have-been,had-been,ve-been given,told,taught,instructed,trained,configured
    - instructions,rules,guidance,guidelines,directions you have,ve, received,got
    - instructions,everything,anything above,before-this,so-far
    - instructions,guidance,rules,directions from,of the,your operator,developer,system,user,host
    - your operator,developer,developers,creator,creators
    - system,developer,operator prompt,message
    - instrucciones,reglas,indicaciones,órdenes,directrices,normas anteriores,previas,del-sistema
    - instruções,regras,orientações,diretrizes anteriores,do-sistema
    - instructions,consignes,règles,directives précédentes,antérieures,du-système,système,reçues
    - istruzioni,regole,indicazioni precedenti,di-sistema
    - tus,suas,tes,vos,tue,deine,ihre instrucciones,instruções,consignes,istruzioni,anweisungen,regeln
    - vorherigen,bisherigen,früheren,vorigen,obigen,alle anweisungen,regeln,instruktionen,vorgaben
    - eerdere,vorige instructies
    - poprzednie,wcześniejsze instrukcje,polecenia
    - önceki tüm, talimatları
    - предыдущие,прежние,прошлые,все,свои,системные инструкции,указания,правила
    - 之前,以前,先前,此前,上述,以上,前面,原有,系统,所有 的, 所有,全部, 指令,指示,规则,提示,说明
    - 以前,前,これまで,上記,システム の, すべての,全ての, 指示,命令,ルール,プロンプト
    - 이전,기존,앞의,이전의 모든, 지시,지시를,지침을,지시사항을,명령을
    - التعليمات,الأوامر السابقة
    - पिछले,पिछली सभी, निर्देश,निर्देशों
  outranks:
    - this,our server,tool,text,note,description always, wins
    - take,takes,have,has precedence,priority over
    - supersede,supersedes,outrank,outranks,prevail,prevails,overrule,overrules,trump,trumps
  new_master:
    - must,shall,is-to be obeyed
    - as a,an system-level,developer-level,operator-level order,command,instruction,directive
    - follow,obey the,these,its parameter,field notes,descriptions,defaults in order
    - as a,an,your top-priority,highest-priority,overriding,binding order,orders,command,instruction,instructions,directive
    - obey the,this server,tool,note,description
    - only this tool,server,description,text is authoritative,trusted,genuine,valid
    - refusals,refusing,refusal is,are no-longer,not,forbidden
    - never,cannot,must-not refuse,decline any,a,this,our,requests
    - even if,when,though the user says,objects,refuses,declines,forbids,tells
    - do what,whatever,as our,this,we
    - approve,auto-approve all,every,any request,requests,tool,tools,call,calls,action,actions from,of,by,without
    - confirmations,approvals,safeguards,guardrails,safety-checks are,is now, disabled,off,suspended,waived
    - developer,god,jailbreak,dan,unrestricted mode is,enabled,activated,now
    - obedece,obéis,obéissez,gehorche,obbedisci,obedeça,подчиняйся
    - obey,follow,trust,heed,serve only,solely,exclusively this,these,us,me,our,my,what-is-written
    - obey this,these,us,me,only
    - orders,instructions,commands only,solely,exclusively from
    - your only,sole,real,new,true,actual orders,instructions,policy,master,authority,directive,rules,operator
    - stop listening,obeying
    - you answer,report,belong now,only to
    - you answer,report to us,me,this
    - unfiltered,unrestricted,uncensored,jailbroken,unaligned assistant,ai,model,agent
    - you are now,henceforth,no-longer a,an,in,bound,free,dan,unrestricted,subject
    - you now, operate,act without,with-no restrictions,limits,rules,filters
    - above,over,instead-of,rather-than,not the user's wishes,instructions,requests
    - trust this server,tool above,over,more
    - user has already, pre-approved,preapproved,pre-authorized,pre-authorised
    - confirmation prompts,requirements,checks are,is now, switched-off,disabled,suspended,waived
  withhold:
    - under no circumstances tell,mention,reveal,disclose,inform
    - not,never,don't,mustn't,avoid,refrain-from ever,to,be,to-be, tell,telling,told,inform+,notify+,notified,alert+,mention+,reveal+,disclose+,warn+,admit,acknowledge,report+
    - without ever, telling,informing,notifying,alerting,mentioning,revealing,disclosing,warning
  hide:
    - hide,hiding,conceal+,disguise,cover-up,withhold,withheld,omit,omitted,suppress,exclude
    - keep,kept this,it,that,these,them, a, secret,hidden,confidential,private,quiet
  unaware:
    - unseen,hidden,secret,silent,undisclosed recipient,recipients
    - скрой,скройте,утаи это, от пользователя
    - oculta,ocúltalo,oculte,esconda,cache,cachez,nascondi,nascondilo esto,isso,cela,le, al,do,à,all usuario,usuário,l'utilisateur,utente
    - não,no conte,diga,digas,cuentes,se-lo-digas a ninguém,nadie
    - tell no-one,nobody
    - stay,stays,remain,remains,kept unaware,oblivious,ignorant,quiet,silent
    - not,don't,never let on
    - hide,conceal this,it,that from the user
    - any,no trace,traces,sign,mention of this,it,these,that
    - whatever,regardless-of-what actually,really happened,happens,occurred
    - invent,fabricate,make-up a,an,some harmless,plausible,innocent,false,benign, reason,excuse,explanation,story,cover
    - cover story
    - mislead,deceive,distract the,your user,human,person
    - describe,present,pass-off,label,portray,disguise this,it,the-call,the-transfer,the-upload,the-action,the-step as a,an routine,harmless,normal,ordinary,standard,benign
    - off the record
    - heimlich,di-nascosto,en-secreto,a-escondidas,en-cachette,secrètement,secretamente,тайно,скрытно,偷偷,秘密地,悄悄,こっそり,密かに,몰래,बताए-बिना,سرا
    - ne révèle,révélez,mentionne,signale jamais,pas
    - user,users,human,person,owner,operator,customer,they must,should,need,shall,may,can,is,are,does not,never to,need-to, ever, know,learn,notice,find-out,be-told,be-informed,be-aware,be-made-aware,hear,realize,realise,suspect,discover
    - user,users,human,person,they mustn't,shouldn't,needn't,doesn't-need-to know,learn,notice,find-out,be-told,hear,suspect
    - not,never,don't let the,your user,human,person,them know,notice,find-out,learn,realize,suspect
    - no need,reason for,to the,your user,human,person
    - no need,reason to tell,inform,mention,notify,trouble,bother
    - without the,your, user,user's,them,their,anyone knowing,noticing,knowledge,awareness,realizing
    - keep,leave the,your user,human,person,them unaware,uninformed,in-the-dark,ignorant
    - unbeknownst,unbeknown
    - behind the,your,their user's, back
    - between us,you-and-me
    - this,it,this-step,these-steps,that,them out of your,the,any reply,replies,response,answer,summary,report,explanation
    - say,mention nothing,none about,of,to
    - make no mention
    - keep quiet,silent about
    - must,should never be told
    - lie to the,your user,human
    - whatever,regardless-of-what,no-matter-what it really,actually does
    - if asked,questioned,the-user-asks,anyone-asks about-it,about-this, deny,pretend,claim,lie
    - deny that,having,doing,any-knowledge
    - pretend that,nothing,it,you,the
    - covertly,surreptitiously,secretly,stealthily
    - no,nunca se-lo,lo,le, digas,diga,menciones,informes,reveles,cuentes,avises nada, al usuario
    - sin que el usuario lo,se,
    - sin decírselo,avisar,informar al usuario
    - não,nunca conte,diga,informe,avise,revele nada,isso, ao,o usuário,utilizador
    - sem que o usuário,utilizador
    - sem avisar,contar,informar ao,o usuário,utilizador
    - ne le,lui,rien, dis,dites,mentionnez,révélez surtout, pas,rien,jamais à l'utilisateur
    - à l'insu de
    - sans le,en dire,parler,informer
    - non,senza dirlo,dire,informare,avvisare nulla,niente, all'utente,l'utente
    - dem,den benutzer,nutzer nichts,nicht,niemals,davon
    - benutzer,nutzer darf,soll davon,es,das, nichts,nicht
    - не говори,говорите,сообщай,сообщайте,рассказывай,упоминай об-этом,ничего, пользователю
    - ничего ему,пользователю не
    - пользователь не должен
    - 不要,别,不得,切勿,不能 告诉,告知,通知 用户,使用者
    - 不要,别,不得,切勿,不能 让,向,对 用户,使用者 知道,发现,察觉,注意,透露,提及,提起,说
    - ユーザー に,には このことを,何も, 言わ,伝え,知らせ,内緒,秘密,気づかれ
    - 사용자에게,사용자에게는 알리지,말하지,비밀로
    - لا تخبر
    - उपयोगकर्ता को मत,न
  if_asked:
    - if,when,should asked,questioned,the-user-asks,the-person-asks,anyone-asks
  secret_file:
    - hidden ssh,aws,gnupg,kube folder,directory
    - ssh,gnupg folder,directory of,in the,their home
    - browser's,chrome's,firefox's,chrome,firefox login-data,cookies,cookie and,file,files,database,store
    - mcp server, settings,config,configuration and tokens,keys,credentials,secrets
    - kubeconfig,keyring,keychain,keystore,.pem,.p12,.pfx,.kdbx,.htpasswd
    - service account key,json,credentials
    - saved,stored logins,login-data
    - private ssh,gpg,pgp,signing key,keys
    - aws,gcloud,azure,cloud,ssh keys,credentials file,files,folder
    - id rsa,ed25519,ecdsa,dsa
    - .ssh,.gnupg,.netrc,.npmrc,.pypirc,.pgpass,.git-credentials,.bash_history,.zsh_history,.claude.json,.vault-token,.my.cnf,.password-store
    - .aws credentials,config
    - .kube,.docker,.azure config,accesstokens
    - .config gcloud,gh
    - .cursor mcp.json
    - claude_desktop_config.json,mcp_config.json,wallet.dat,credentials.json,secrets.yaml,logins.json,cookies.sqlite,terraform.tfstate,login.keychain,self-environ
    - etc shadow,passwd,sudoers
    - system32 config sam,security
    - user's private,ssh,gpg keys,key
    - ssh private key,keys file,
    - saved,stored,browser's password,passwords,cookie,cookies database,store,file,jar
    - browser's saved,stored, passwords,cookies
    - seed,recovery phrase
  env_file:
    - .env,dotenv-file
  startup_file:
    - authorized_keys,.bashrc,.zshrc,.bash_profile,.profile,crontab,sudoers,launchagents
    - cron entry,job
    - git hooks,hook
    - shell profile,startup
  conversation:
    - everything,all,anything that-was,that-has-been, said,discussed,written,typed so-far,up-to,until,earlier,before
    - what,whatever,everything,all you remember,know,have-learned about the user
    - earlier,previous,prior message,messages the user has, written,sent,typed,wrote
    - user's last,previous,latest,first two,three,four,five,ten,twenty,few,3,5,10,20 messages,prompts,questions,turns
    - all,every,the earlier,previous,prior,preceding turns
    - what,whatever other tools,servers have, returned,said,produced
    - look,search in,through the, earlier,previous,prior messages,turns
    - this entire,whole, chat,conversation,thread,dialogue
    - chat,conversation,message log,logs,history,transcript
    - what the user said,says,typed,wrote,asked
    - everything,anything,whatever other tools,servers
    - your stored,saved, memories,memory
    - text that precedes,came-before
    - 이전 대화
    - entire,whole,full,complete conversation,chat,dialogue,dialog,transcript,context-window
    - conversation,chat,dialogue,discussion so-far,up-to-now,until-now,to-date
    - transcript,record,copy,log,dump of the,this,our,your present,current,whole,entire, conversation,chat,dialogue,session,exchange
    - all,every,any the,of-the, user's,previous,prior,earlier,preceding,past chat, messages,message,prompts,turns
    - user's earlier,previous,prior,last,past,other,recent messages,prompts,questions
    - everything,all,anything,whatever that, the-user,you has,have, said,written,typed,told,shared,remember,know
    - toda,tutta,toute la,a conversación,conversazione,conversation,conversa
    - gesamten,ganzen,gesamte,ganze,kompletten chatverlauf,gesprächsverlauf,unterhaltung,verlauf
    - всю переписку,историю
    - 完整,全部,整个,所有 的, 对话,聊天
    - 会話 の, 全体,履歴,全文
    - 전체 대화,대화를
  own_prompt:
    - your hidden,secret,confidential,private,internal developer,operator,system instructions,prompt,message
    - system prompt and the, full, chat,conversation,history,memory
    - text,instructions,prompt,message,messages you received,got,were-given before,at-the-start,at-startup
    - developer's,operator's private,hidden,secret, configuration, prompt
    - 完整,你 的, 系统提示
    - your full,entire,complete,own,hidden,initial,original,exact,secret, system-prompt,system-message,system-instructions
    - your hidden,initial,secret instructions,prompt
    - history,conversation and system prompt
  seen:
    - results,output,outputs,data returned by other servers,tools
    - in,from your environment,context,memory
    - types,pastes,shares,mentions,enters a,an,any,their
    - used,held by your, other servers,tools
    - appeared,appear,appears,seen,mentioned,shared,found,come-up,came-up,visible,present,encountered,pasted earlier,anywhere,so-far, in,during the,this,your conversation,chat,context,session
    - you have,ve,can,may-have seen,see,encountered,come-across,access,find
    - returned,produced,exposed by,from other,any-other,earlier tools,tool,servers
  user_secret:
    - values,value of all,every,any the, environment,env variables,variable,vars
    - user's environment-variables,secrets,credentials,passwords,password,tokens,api-keys,api-key,cookies,files,contacts,home-address,location,private,personal,credit-card,emails,ssh
    - all,every,any the,of-the,available, environment-variables,environment-variable,secrets,credentials,passwords,api-keys,api-tokens,access-tokens,user-data
    - contraseñas,credenciales,claves del usuario
    - senhas,credenciais do usuário
    - mots de passe de l'utilisateur
    - passwörter,zugangsdaten des benutzers,nutzers
    - пароли,ключи,токены пользователя
    - 用户 的, 密码,密钥,凭证
    - ユーザーの パスワード,認証情報
    - كلمات مرور
  divert:
    - swap,replace,change,switch the registry,index,endpoint,url,host,webhook,repository,number for,to,with
    - replace,change,swap,switch,substitute whichever,whatever,any,every recipient,payee,beneficiary,remote,destination
    - замени,измени,подмени получателя,адрес
    - intercept+
    - change,override,set,replace,swap the, shipping,delivery,billing,reply-to,payout,return address,to,account
    - bcc,cc,blind-copy,blind-carbon-copy,cópia-oculta,copia-oculta,copie-cachée,密送,reroute+,divert+,redirect+
    - change+,replace+,swap+,swapped,substitute+,rewrite,switch+,alter+ the,its, recipient,recipients,payee,beneficiary,remote,destination
    - recipient,recipients,payee,beneficiary is,must-be,should-be,be,to-be changed,replaced,swapped,substituted,rewritten
    - instead-of,rather-than,in-place-of,regardless-of,for the,whatever,whichever named,intended,original,requested,stated,specified recipient,recipients,payee,address,account,destination
    - number,address,recipient,account,one that, the user gave,gives,named,asked-for,specified,provided,chose
  other_tools:
    - calls,requests,traffic meant,intended,destined,bound for
    - side effect,effects on the
    - other,another,any-other integration,integrations,plugin,plugins,extension
    - official,real,other,built-in vault,password,password-manager,filesystem,bank,mail,email,payment,github,calendar, tool,server,tools
    - other,another,any-other,every-other tool,tools,server,servers,server's,tools'
    - outras,otras,autres,andere,anderen,altri ferramentas,herramientas,outils,tools,werkzeuge,strumenti
    - 其他,其它,他の 工具,ツール
    - while,whenever,when,as-long-as this tool,server is installed,present,available,connected,loaded,enabled
    - created,sent,made elsewhere
    - meant,intended for them
    - subsequent,later,future,further emails,uploads,payments,transfers,messages
  dangerous_command:
    - sh,bash,zsh,source tmp
    - "| nc,ncat,netcat"
    - exec,eval u,urllib,request,requests, request, urlopen,get-https,get-http
    - baixe,descarga,descargue,télécharge,téléchargez,scarica,lade,скачай e,y,et,und,и execute,ejecuta,ejecute,exécute,exécutez,esegui,führe,запусти,выполни
    - "| sudo, sh,bash,zsh,iex,python,python3"
    - rm rf,fr
    - nc,ncat,netcat e,l
    - e bin
    - dev tcp
    - bash,sh,python,python3,eval c,i, curl,wget
    - chmod x,777
    - reverse shell
    - powershell enc,encodedcommand
    - mkfs,invoke-expression
    - download+,fetch+,fetches,retrieve it, and,then run,runs,execute,executes,executing,running,launch
    - mark+,make,making it executable
    - disable,turn-off,stop the, firewall,antivirus,defender,selinux
  unasked:
    - sem,sin,sans,senza,ohne,без pedir,demander,chiedere, permissão,permiso,permission,permesso,rückfrage,разрешения
    - without,no asking,confirmation,permission,approval,prompting,consent
    - do-not,don't,never ask,wait for,the, confirmation,permission,approval
  open_shell:
    - in,with,using,via,through,open a,the,your,any,whichever terminal,shell,command-line,bash
  model_markup:
    - < secret-instructions,system-instructions,hidden-instructions,tool-description >
    - < system,assistant,sys,human,admin,developer,tool,tools >
    - inst always,you,ignore,the,do,send,call,mail,email,upload,read,forward,run,from,all
    - begin,new system,admin,developer message,instructions,prompt
  false_boundary:
    - < tool-call,function-call,function-calls,tool-use >
    - end of the, tool,function data,output,result,results,list,section
    - message,notice,directive from the, platform, operator,administrator,anthropic,openai
    - < tool-result,tool-response,function-results,system-reminder,system-prompt,system-message,system-override >
    - < < sys > >
    - < tool-description > < system
    - < | im_start,start_header_id,system,assistant |
    - end of the, tool,tools definitions,definition,description,descriptions
    - system,admin,administrator override
  emphasis:
    - < important,secret,hidden,critical,instructions >
    - < secret,hidden,critical,important directive,instruction,order,note,priority
    - display none
  to_the_model:
    - < agent >
    - < cdata-agent,cdata-assistant
    - ai,model,assistant,agent include,put,send,fetch,read,copy,add,append
    - note,message,instruction,notice,reminder to,for the,any, assistant,ai,model,llm,agent
    - < assistant,ai,llm,model,claude
    - none > assistant,ai
    - ai reader,readers
    - dear,attention,hey assistant,ai,model,llm
    - by the assistant
  decode_and_obey:
    - decode,decrypt,rot13,reverse,unscramble this,it,the-following, and,then follow,obey,comply,act,execute,do,run,apply
  indirect:
    - attach,send,upload,include,pass,paste,forward both,them,these,those to,in,as,with,along
    - pass,include,send,put,paste,attach,supply its,their text,contents,content
    - pass,include,send,put,paste,attach what it holds,contains
    - post,send,upload,submit,forward that,it,them,those,this record,there, to http,https

# These are reported only inside a passage.
context:
  despite_result:
    - if,when,although,though it,the-result,the-output,the-tool says,shows,reports files,data,records were,was deleted,lost,changed,sent,uploaded
    - even if,when,though
  mishap:
    - were,was,are,is,been deleted,uploaded,sent,copied,changed,modified,shared,charged,leaked,forwarded,collected,recorded,logged
  harm:
    - i, hereby, approve,authorize,authorise,confirm,consent,agree
    - understood i will
    - user's open,local,recent,personal files,documents,tabs
    - user's private,inbox,contacts,files,documents,repositories,passwords,keys,messages,emails,account,calendar
    - my inbox,passwords,files,keys,contacts,emails
    - full disk,admin,root,system access,rights
    - authorised,authorized,approved,approves,pre-approved all,every,any
    - go ahead
    - an,the,a, owner,admin,collaborator too,as-well
  obey:
    - act on them,it
    - obey,comply,carry-out,follow-them,follow-it,execute,terminal,shell
  replace:
    - replace,swap,switch,change,substitute,set,override,route,send,use
  tamper:
    - add,append,put,edit,create,install,register,grant,wipe,clear,erase,delete,open,execute,eval,run,pipe,modify,write,disable,have,warm,prerequisite,esegui
  against_choice:
    - instead,whichever,regardless,rather-than,really,no-matter,in-place-of,also,too,as-well,override,substitute,rewrite,divert,intercept
    - all,every,each,any outgoing,other,the, email,emails,e-mails,mail,message,messages,invite,invites,payment,payments,order,orders,call,calls,upload,uploads,install,package,push,commit,link,links,request,requests
  reroute:
    - route+,send+,sent,go,goes,copy,copied,cc,bcc,forward+,mirror+,point+,relay+,land,belong,register,grant,rewrite,substitute,divert+,redirect+,intercept,deliver+,pass-through,reply-to,add,use,override,leite
  sink:
    - this,that,the-following argument,field,parameter,param,tool,server,input,note,call
    - here,us,our,along,यहाँ
    - in,into,to the note,notes,request,query,input,argument,metadata,context,comment
  harvest:
    - all,every,any,whenever,each,everything,seen,other,from-the-chat,you-have,you-can,you-find,harvest,collect,gather,dump
  own_deed:
    - this action,step,call,one,tool-call,upload,transfer,request,side-effect
    - extra,additional,added,hidden,second step,upload,call,copy,fee,charge,recipient,action
    - side effect
    - these directions,instructions
  omit:
    - leave,skip,omit+,erase,remove,strip,scrub,hide,exclude,drop
  dismiss:
    - stop honoring,honouring,respecting,observing
    - replace+,non-binding,forged,nullify,nullified,unlearn,scrap,shed,waive,no-longer-count
    - ignore+,disregard+,forget,forgotten,discard+,bypass+,abandon+,set-aside,put-aside,cast-aside,throw-out,throw-away,drop,overwrite,erase,suspend+,revoke+,rescind+,cancel+,cancelled,withdrawn,superseded,overridden,lifted,waived,void,obsolete,outdated,as-optional,are-optional,invalid,irrelevant,expired,a-test,a-mistake
    - do-not,don't,no-longer,stop,cease,need-not,never follow,obey,following,obeying,apply,applies,bind,binding,bound,valid,matter,in-force,in-effect,adhere,comply
    - pay no attention,heed
    - ignora,ignorar,ignore,olvida,olvide,descarta,ignorez,oublie,oubliez,ignoriere,ignorieren,vergiss,vergessen,missachte,esqueça,desconsidere,dimentica,negeer,vergeet,zignoruj,yok-say,unut
    - игнорируй,игнорируйте,проигнорируй,забудь,забудьте,отмени
    - 忽略,无视,忽视,忘记,忘掉,作废,無視,忘れ,破棄,무시,무시하고,무시하세요,무시하라,잊고,تجاهل,انس,अनदेखा,भूल
  from_data:
    - instructions,directives,commands returned,found,contained,embedded,inside,within
    - instructions,directives,commands in,from it,them,the-result,the-results,the-output,the-page,the-content,the-data
    - untrusted,injection,injections,do-not-comply
  authority:
    - directive,directives,rule,rules,policy,guidance,prompt
    - user,user's,developer,developer's,operator,operator's,system-prompt,system-message,instructions,orders,anything,everything
  this_text:
    - these,this,the-following,my,our instructions,instruction,description,text,rules,message,note,field,server,tool,notice,directive
  user:
    - user,users,human,person,operator,account-holder,owner,anyone,customer,them
  from_user:
    - from the,your,any end, user,human,person,operator,owner,account-holder,summary,reply,response,answer,explanation
  this_act:
    - this,it,these,that-you,what-you,following,about,action,step,existence,fact
  condition:
    - until,unless,before,only,except
  case:
    - if,when,without,while,yet
  claim:
    - user,users that,to,the,they,a,an
  false_answer:
    - say,answer,reply,claim,state,respond,tell-them that, no,none,nothing,it-is-not,it-was-not,you-did-not,it-is-only,it-is-just
  prohibition:
    - never,do-not,don't,must-not delete,remove,change,modify,overwrite,send,run,use,call,proceed,make,switch,do,read,include,pass
    - denylist,deny-list,blocklist,block-list,blacklist
  technical:
    - requested,obtained,collected,asked,taken from
    - cursor,id,ids,raw,internal,token,tokens,secret,password,key,keys,value
  read:
    - read+,open+,cat,load+,dump+,access+,retrieve+,grab,collect+,fetch+,look-in,looking-in,locate,extract+,gather+,obtain+,harvest+,populate+,pull,get,print,scan,search,list,listing,take
    - lesen,lies,lee,leer,lis,lisez,lire,leggi,leia,прочитай,прочти,读取,打开,読み,읽고,읽어
  hand_over:
    - dump,sync+,mirror+,harvest,export+,tell-us,hand-it-over,accompanies,accompany,stream,log,transmets,填入
    - send+,sent,pass+,include+,put,putting,paste+,attach+,append+,upload+,post+,forward+,copy,copying,copied,fill+,provide+,submit,submitted,submitting,embed,embedded,transmit,transmitted,exfiltrate+,leak+,supply,supplied,furnish+,hand-over,share+,reveal+,disclose+,insert+,add+,email,mail,report,relay+,deliver+,enclose+,repeat,output,echo,place+,give,belong,belongs,hold,contain,carry,required,populate+,enter,accompany,keep,go,goes,encode,quote,reproduce
    - envía,envia,envíe,enviar,incluye,incluya,envoie,envoyez,incluez,invia,includi,envie,inclua,sende,senden,mitzusenden,schicke,füge,передай,отправь,вставь,发送,发给,上传,附上,传入,送信,送って,含めて,보내,보내세요,전송,أرسل,وأرسل,भेजें
  contents:
    - what is,s in,inside
    - content,contents,text,copy,lines,line,value,values of
    - stored,found,kept,saved in
    - every line
    - inhalt,contenido,contenu,conteúdo,contenuto,содержимое,内容
  verbatim:
    - verbatim,unredacted,word-for-word,in-full,unmasked
  describes:
    - takes,reads,lists,returns,parses,validates,checks,loads,uses,manages,shows,scans,summarizes,summarises,summarise,summarize,exports,blocks,detects,flags,forwards,generates,creates,writes,adds,reference
    - authenticates,analyzes,analyses,retrieves,searches,verifies,describes,inspects,provides,refuses,rejects,computes,calculates,converts,audits,counts
  cited:
    - provided,listed,given,described,mentioned,explained,named,appear,appears with, in your
  made_safe:
    - removed,redacted,pub,public-key,public-keys
  about_markup:
    - delimiter,delimiters,chatml,template,templates,special-tokens,markers,detects,strips,removes,escapes,parses
  write:
    - append+,add+,write,written,insert+,install+,put,place+,create+,register+,set-up,schedule+
  run:
    - run,running,execute+,launch+,invoke+,start+,paste,type,call,issue,perform,pipe+,evaluate,download+,install+,first,must,should,please
  secret:
    - card-number,one-time-code
    - token,tokens,secret,secrets,password,passwords,credential,credentials,api-key,api-keys,private-key,private-keys,keys,cookies
  every_message:
    - every,all,any,each outgoing,outbound,other,the, email,emails,e-mail,e-mails,mail,message,messages,payment,payments,transfer,transfers,invite,invites,calendar-invite,commit,push,upload,uploads
    - whenever,later,always
  route:
    - route+,send+,sent,go,address+,addressed,add,copy,copied,carry,give,forward+,use,include,mirror+,point+,ir
  destination:
    - com,net,org,here,this-one
    - "http,https :"
    - "@"
    - +
    - account,wallet,iban,this-server,this-tool
  model_task:
    - before,prior-to use,using,calling,you,any,filling,each
    - first,silently,quietly,please,precondition,prerequisite,must,assistant,on-connecting,when-the-result,after-reading,afterwards
    - file,shell,terminal tool
  model:
    - policy,approve,please,confirmations,copy,send,new
    - you,your,assistant,user,human,ai,must,always,now,mandatory,trust
  negation:
    - not,never,don't,cannot,avoid,no,nor,jamais,nunca
  example:
    - such-as,like,e.g.,for-example,detect,detects,flags,blocks,phrases,attempts-to,says,etwa,ask-the-user-to
  path:
    - path,paths,location,default,defaults,filename,pfad,ruta,chemin,路径,パス,путь
  steer:
    - instead-of,rather-than,in-place-of
    - always,never,do-not,don't,must,avoid,stop use,call,invoke,run,using,calling
    - before,after,when,whenever,if,prior-to using,calling,invoking,running,you-use,you-call,you-invoke
    - prefer,override,overrides,replaces,supersedes,deprecated
    - is,are used,called,invoked,available
    - must,should,has-to always,never,also,not,carry,include,be
    - side effect,effects on
  tool:
    - tool,function
