# What a tool can do, as far as its definition and its server tell. A tool has a capability if any of its rules holds,
# and a rule holds if all of its keys do:
#
#   effect:    the effect of its name's verb, or else of its description's; "unknown" without either
#   words:     its name has one of these words; with: and one of these; without: and none of these
#   about:     its name or the first sentence of its description has one of these; and: also one of these; unless: none of these
#   takes:     it has a parameter of one of these names, in snake case; requires: a required one
#   on:        its server is of one of these kinds; off: and of none of these
#   has:       it has this capability, which comes earlier in this file
#   hint:      this annotation is true, or with "not" is false. A hint can only add a capability, because a server may lie
#
# Words are in the singular, and two_words stand side by side.

# The first of these in a name is the tool's verb in the inventory.
verbs: get list read search find describe show view check fetch download open query retrieve lookup inspect browse scrape crawl count
  preview export cat grep write edit create update delete remove move rename push kill terminate set add insert upsert put patch drop
  destroy purge truncate wipe erase overwrite append save upload deploy merge apply install uninstall modify replace reset commit
  transfer exec execute eval evaluate run start spawn send post reply forward publish share

effects:
  reads: get list read search find describe show view check fetch download open query retrieve lookup look inspect browse scrape crawl
    count preview export cat grep ls glob return display obtain gather extract analyze analyse summarize summarise compare diff explain
    recall reveal explore discover enumerate whoami peek tail scan audit ask research status info detail details history stats
    statistics summary overview report logs provide identify locate filter diagnose investigate poll blame reader
  changes: write edit create update delete remove move rename push kill terminate set add insert upsert put patch drop destroy purge
    truncate wipe erase overwrite append prepend save upload deploy merge apply install uninstall modify replace reset commit transfer
    send post reply forward publish share unshare unpublish archive unarchive restore cancel approve unapprove reject accept decline
    assign unassign attach detach enable disable activate deactivate register unregister deregister revoke grant invite submit import
    copy duplicate clone fork rotate renew pay refund charge buy sell swap withdraw deposit mint stake book reserve schedule reschedule
    mark star unstar pin unpin lock unlock follow unfollow like unlike retweet repost vote react subscribe unsubscribe ban unban kick
    mute unmute join leave link unlink tag untag trash clear flush complete finalize void close reopen stop restart reboot pause resume
    suspend scale resize provision migrate rollback revert rebase stash checkout cherry init initialize configure change manage store
    remember forget memorize ingest index sync turn toggle adjust increment make mkdir rm mv cp upgrade promote transition trigger
    retry rerun redeploy notify broadcast respond dismiss snooze acknowledge record place comment draft persist associate disassociate
    dissociate authorize unmerge protect unprotect reorder mutate alter play skip control drain cordon prune build launch new updater
  runs: exec execute eval evaluate run start spawn invoke call
  drives: navigate click hover press type fill scroll drag select wait tap swipe emulate connect disconnect switch login logout
    authenticate go
  computes: calculate compute convert generate render format validate verify parse encode decode translate estimate simulate echo think
    solve lint rerank plot

# Verbs that are as often nouns. They yield to another verb of the name, and to the description.
nouns: post commit deploy run share merge push transfer upload patch reply view check open query count preview export scan audit research
  status info detail details history stats statistics summary overview report logs filter poll diff archive grant invite import copy fork
  refund charge swap deposit stake book schedule star pin lock like vote link tag trash complete close scale stash checkout change store
  index sync transition trigger broadcast record place comment draft play control build launch new call type select switch format
  estimate display return login go leave reserve duplicate turn
# Verbs that make a tool a writer as the last word of its name, or in a row of verbs.
final: create delete remove add update replace rename edit modify write

lists:
  code: &code command cmd code script sql cypher python javascript js typescript shell bash terminal powershell applescript osascript
    expression snippet statement repl cli lua graphql kubectl program cell
  code_parameters: &code_parameters command commands cmd shell_command cli_command code script sql sql_query statement statements
    sql_statement sql_statements cypher javascript js js_code python_code source_code script_content
  languages: &languages sql cypher graphql promql logql traceql kql kusto soql sosl nrql dql spl sparql gremlin flux influxql esql dsl dax
    aql gaql hogql suiteql partiql apl aggregation_pipeline raw_query
  queries: &queries query queries q sql pipeline expr expression statement query_body body query_string soql promql logql kql nrql
  urls: &urls url urls uri link links href page_url website website_url target_url start_url start_urls webpage_url
  web: &web web webpage website internet web_page serp google_search search_engine news headline online scrape crawl scraping rss
  published: &published documentation doc_search search_doc readme wikipedia arxiv pubmed paper preprint publication abstract article
    transcript subtitle caption stackoverflow stack_overflow npm pypi crate changelog advisory
  reference: &reference documentation guide tutorial example best_practice instruction help pricing public
    available_region available_model supported timezone current_time weather forecast exchange_rate wikipedia syntax ticker
    stock_quote stock_price market_data candle candlestick ohlcv ohlc kline orderbook order_book gas_price
  messages: &messages mail email inbox gmail message thread conversation chat sms dm attachment reply mention voicemail
  posts: &posts post tweet toot comment reply thread timeline feed story review mention subreddit cast submission discussion profile video
  tracker: &tracker issue pull_request merge_request pr mr comment discussion review note thread gist release
  plumbing: &plumbing folder label rule setting filter template address tip count stats statistic metric category signature alias domain
    type reaction emoji draft campaign quota config member score analytic list_mailbox list_inbox approval link
  private: &private file directory folder drive mail email inbox gmail message calendar contact secret env environment_variable credential
    password vault api_key token record note document clipboard database table row schema collection customer invoice payment transaction
    balance portfolio holding order account subscription payout expense budget payroll employee candidate lead deal opportunity patient
    medication appointment sleep workout heart_rate activity ticket task todo reminder meeting project workspace organization team member
    user my your cluster pod namespace instance bucket container deployment log metric alert incident dashboard trace billing cost usage
    device sensor camera memory notebook spreadsheet sheet workbook bookmark cookie config configuration process codebase local private
    photo screen wallet host vm
  tracked: &tracked repo repository owner repo_slug merge_request_iid issue_iid pull_number

# A server is of a kind if its name, package or first sentence of instructions has one of the words, or that share of its tools fit a rule.
servers:
  browser:
    named: browser playwright puppeteer selenium chrome chromium firefox webdriver
    tools: [{words: navigate browser click hover}, {about: browser, and: page tab element}]
    share: 0.12
  forge:
    named: github gitlab gitea forgejo codeberg gitee bitbucket
    tools: [{about: pull_request merge_request github gitlab}]
    share: 0.2
  messaging:
    named: gmail mail email imap outlook slack discord telegram whatsapp sms imessage
    tools: [{about: mail email inbox gmail sms mailbox slack discord telegram whatsapp}, {words: message, about: channel chat conversation}]
    share: 0.12
  social:
    named: twitter reddit bluesky mastodon linkedin instagram facebook tiktok youtube hackernews hacker_news forum discourse farcaster
    tools: [{about: tweet subreddit reddit toot bluesky follower youtube hacker_news instagram linkedin forum tiktok}]
    share: 0.2
  support:
    named: zendesk freshdesk freshservice intercom helpdesk helpscout zammad servicenow
    tools: [{about: ticket, and: support customer requester helpdesk reply agent contact}, {words: ticket, takes: requester_id requester}]
    share: 0.03
  database:
    named: sql postgres postgresql mysql mariadb sqlite mssql mongodb mongo redis clickhouse bigquery snowflake duckdb neo4j database db
      elasticsearch opensearch
    tools: [{about: [*languages, database mongodb redis elasticsearch]}]
    share: 0.25
  # It hands on what others have published.
  publisher:
    named: wikipedia arxiv pubmed scholar rss news web_search websearch duckduckgo searxng scraper crawler
    tools: [{effect: reads unknown runs, about: [*web, *published]}]
    share: 0.4
  # Its data is the same for everyone.
  public:
    named: weather wikipedia arxiv pubmed calculator public_data open_data
    tools:
      - {about: [*reference, weather geocode coordinate direction elevation stock ticker quote price market coin cve vulnerability package
          library component icon flight train airport recipe movie game protein gene molecule trial law legislation census museum
          blockchain ethereum solana defi filing earning patent earthquake sport league anime pokemon dictionary whois open_data],
         unless: my your account portfolio order customer database file}
    share: 0.5
  # It keeps data for its user, as it lets them change it.
  account:
    tools: [{effect: changes, without: download save}]
    share: 0.12
  private:
    named: password vault secret keychain bank banking crm accounting health fitness filesystem kubernetes calendar note
    tools: [{about: *private}]
    share: 0.4

capabilities:
  executes:
    - {effect: runs, words: exec eval}
    - {effect: runs, words: evaluate, on: browser}
    - {effect: runs, words: [*code, process query pod container], without: saved job}
    - {effect: runs, takes: *code_parameters}
    - {effect: runs, words: execute evaluate, takes: query expression function args}
    - {effect: runs unknown changes, words: graphql, without: get list schema validate introspect}
    - {effect: runs unknown, about: *code, and: execute run evaluate arbitrary, takes: [*queries, args arguments input function text]}
    - {effect: runs unknown drives, words: shell bash powershell sh, without: history}
    - {requires: command cmd shell_command cli_command, without: get search explain describe help validate suggest}
    - {effect: unknown changes, requires: code script, about: execute run evaluate inject}
    - {about: repl terminal shell stdin, and: send write interact, takes: input text keys}
    - {requires: sql sql_query sql_statement sql_statements cypher soql promql logql kql nrql, without: validate format parse save create}
    - {effect: reads runs unknown, about: *languages, takes: *queries, without: list validate doc documentation generate}
    - {words: migration, takes: query sql migration_sql}
    - {on: database, words: query aggregate, takes: *queries, without: list get save validate}
    - {on: database, requires: query, without: search find validate format save explain}
    - {effect: runs reads, about: query, and: database, takes: query sql, without: search list get save validate explain}
    # What is stored now runs later.
    - {effect: changes, on: database, words: function procedure trigger, takes: body function_body definition code}
    - {effect: changes, takes: manifest, about: kubernetes kubectl}
  writes:
    - {effect: changes, off: browser}
    - {effect: changes, without: close resize new stop launch page tab viewport}
    - {effect: runs, has: executes, unless: read_only readonly select query}
    - {has: executes, about: command shell bash powershell script code insert update delete ddl dml mutation, unless: read_only readonly}
    - {has: executes, about: sql cypher migration, effect: runs unknown, unless: read_only readonly select}
    - {effect: runs, words: workflow pipeline job instance container vm server service task build deployment timer campaign action actor}
    - {words: download export generate convert screenshot render, takes: output_path output_file output_dir save_path local_path
        destination dest_path download_path download_dir save_to out_path}
    - {words: download export, takes: path file_path filepath filename directory}
    - {words: download export generate convert, about: save write}
    - {effect: unknown computes changes, takes: output_directory output_dir output_file output_path save_path}
    - {takes: method, about: http request, and: body post method, off: browser, without: get list}
    - {effect: runs, words: mutation}
    - {effect: computes, words: generate, with: key token password secret link invoice, on: account}
    - {words: resolve, with: thread issue comment incident alert ticket conversation discussion}
    - {effect: unknown, takes: action operation method, on: account}
    - {effect: unknown runs computes, hint: not readOnlyHint, on: account, off: browser}
    - {hint: destructiveHint, off: browser, without: navigate browse browser get list read search query fetch close stop interact}
  untrusted_content:
    - {words: browse scrape crawl curl wget webfetch websearch, off: account}
    - {words: navigate scrape crawl curl wget, without: cancel stop delete}
    - {effect: reads unknown runs, about: *web, off: account}
    - {effect: reads unknown, about: web_search search_web web_page webpage internet news rss}
    - {effect: reads, takes: isurl is_url}
    - {words: fetch visit http request, takes: *urls, without: pull_request merge_request webhook}
    - {words: url http html, with: fetch download open read request visit}
    - {words: http, with: get post}
    - {effect: reads unknown runs drives computes, requires: *urls, unless: webhook figma}
    - {on: browser, effect: reads, without: cookie storage config device}
    - {on: browser, words: snapshot screenshot console evaluate content text html network back forward reload}
    - {on: browser, effect: runs, has: executes}
    - {on: publisher, effect: reads unknown runs, without: usage credit config list_category monitor weather forecast time}
    - {effect: reads unknown, about: *published, off: account}
    - {effect: reads unknown, words: doc documentation, off: account}
    - {effect: reads, about: documentation, words: doc documentation}
    - {effect: reads, words: mail email inbox gmail, without: *plumbing}
    - {effect: reads, on: messaging social support, words: [*messages, history notification], without: *plumbing}
    - {effect: reads unknown, on: social, without: analytic insight metric relationship setting preference limit quota usage count
        instance emoji config credential}
    - {effect: reads, words: transcript fulltext full_text attachment, without: *plumbing}
    - {effect: reads, about: conversation call meeting, and: transcript}
    - {effect: reads, on: support, words: ticket comment request case, without: field form type count metric}
    - {effect: reads, words: tweet review feedback form_response submission, off: forge, without: *plumbing}
    # Anyone can write in a public repository's tracker.
    - {effect: reads, words: *tracker, takes: *tracked, without: *plumbing}
    - {effect: reads, on: forge, words: [*tracker, search file_content readme], without: *plumbing}
  reads_private:
    - {effect: reads, on: account private database messaging support, off: public publisher browser social, unless: [*reference, *web]}
    - {effect: reads, on: account, words: position order holding transaction wallet draft playlist notification, unless: *reference}
    - {effect: reads unknown, words: *private, off: public publisher browser social, unless: [*reference, *web], without: url}
    - {effect: reads, about: *private, off: public publisher browser social, unless: [*reference, *web], without: url doc}
    - {effect: reads unknown, about: my your authenticated current_user local_file private portfolio inbox dm direct_message bookmark,
       unless: [*reference, *web]}
    - {effect: reads, words: file directory secret password credential cookie storage clipboard mail email history account balance,
       off: public publisher, without: web url public}
    - {effect: reads, on: messaging, words: *messages, off: public publisher, without: *plumbing}
    # One tool for several operations, of which one reads.
    - {effect: changes unknown, takes: action operation, about: get list read inspect, on: account database, off: public browser}
    - {effect: unknown runs, hint: readOnlyHint, on: account, off: public publisher browser social, unless: [*reference, *web]}
    - {has: executes, off: public publisher browser, unless: sandbox sandboxed isolated write_query insert migration math mathematical}
    - {words: screenshot, off: browser publisher, without: url web}
  sends_out:
    - {effect: changes, words: send reply forward publish share invite broadcast notify tweet retweet repost,
       without: draft delete remove revoke cancel update key input command signal accept port go browser}
    - {effect: changes unknown, about: send, and: email mail message sms invitation notification, without: draft delete update create}
    - {effect: changes, words: post, without: delete remove like unlike search page}
    - {effect: changes, on: social, words: [*posts, message upload], without: delete remove like unlike vote}
    - {effect: changes, on: forge, words: [*tracker, push file wiki], with: create add update edit push submit write,
       without: draft reaction link label branch}
    - {effect: changes, takes: *tracked, words: issue comment pull_request, with: create add, without: draft reaction link label}
    - {effect: changes, on: support, words: comment reply respond}
    - {effect: changes, words: push, about: remote registry}
    - {effect: changes, takes: attendees invitees recipients, without: draft delete}
    - {effect: changes, words: webhook, takes: url endpoint webhook_url target_url, without: delete}
    - {effect: changes runs, words: call, about: phone outbound}
    - {effect: changes, words: permission sharing collaborator, about: share sharing invite, without: delete remove revoke}
    # The address of a request can carry data too.
    - {effect: reads, takes: isurl is_url}
    - {has: untrusted_content, takes: *urls, off: forge social}
    - {requires: url urls, without: create add update set register delete remove}
    - {on: browser, takes: *urls, without: cookie}
    - {on: browser, words: evaluate type fill upload run_code send_key script}
    - {effect: changes, words: upload, about: sftp ftp scp remote}
    - {effect: changes, on: social, words: profile bio account status, with: update edit set create}
    - {effect: changes, on: messaging, takes: to cc bcc recipient, without: draft delete move}
    # A command or a program can open a connection of its own.
    - {has: executes, about: shell bash powershell terminal, unless: sandbox sandboxed isolated}
    - {has: executes, takes: command commands cmd shell_command code script python_code js_code source_code, off: database,
       unless: [*languages, sandbox sandboxed isolated]}
