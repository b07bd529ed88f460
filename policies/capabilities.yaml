# What a tool can do, as far as its definition and its server tell. A tool has a capability if any of its rules holds,
# and a rule holds if all of its keys do:
#
#   effect:    the effect of its name's verb, or else of its description's; "unknown" without either
#   words:     its name has one of these words; with: and one of these; without: and none of these
#   about:     its name or the first sentence of its description has one of these; and: also one of these; unless: none of these
#   takes:     it has a parameter of one of these names, in snake case; requires: a required one
#   given:     the description of a parameter that "takes" names has one of these words
#   says:      the start of its description, beyond the first sentence too, has one of these words
#   offers:    a parameter that chooses the operation, such as "action", has a value with one of these words
#   on:        its server is of one of these kinds; off: and of none of these
#   has:       it has one of these traits or capabilities, which come earlier in this file; lacks: and none of these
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
    statistics summary overview report logs provide identify locate filter diagnose investigate poll blame reader capture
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
    deny reinvite reauthorize favourite unfavourite reblog unreblog unbookmark unblock repair exercise dispatch rate bookmark
    favorite unfavorite upvote downvote tweet compose redeem enroll escalate
  runs: exec execute eval evaluate run start spawn invoke call
  drives: navigate click hover press type fill uncheck scroll drag select wait tap swipe emulate connect disconnect switch login logout
    authenticate go
  computes: calculate compute convert generate render format validate verify parse encode decode translate estimate simulate echo think
    solve lint rerank plot

# Verbs that are as often nouns. They yield to another verb of the name, and to the description.
nouns: post commit deploy run share merge push transfer upload patch reply view check open query count preview export scan audit research
  status info detail details history stats statistics summary overview report logs filter poll diff archive grant invite import copy fork
  refund charge swap deposit stake book schedule star pin lock like vote link tag trash complete close scale stash checkout change store
  index sync transition trigger broadcast record place comment draft play control build launch new call type select switch format
  estimate display return login go leave reserve duplicate turn capture rate bookmark favorite favourite tweet repair
  exercise compose dispatch forward
# Verbs that make a tool a writer as the last word of its name, or in a row of verbs.
final: create delete remove add update replace rename edit modify write

lists:
  code: &code command cmd code script python javascript js typescript shell bash zsh terminal powershell applescript osascript jxa snippet
    repl cli lua ruby php apex groovy julia matlab csharp elisp kubectl program cell adb
  commands: &commands command commands cmd shell_command cli_command command_line cmdline bash_command
  programs: &programs code script javascript js js_code python_code source_code script_content code_snippet snippet apex_code lua_code
    r_code java_code csharp_code cell_source script_body applescript python_script
  # What a tool can do with a program or a query without running it.
  studies: &studies validate format parse lint check review scan convert translate generate suggest help doc documentation save saved
    history estimate optimize
  languages: &languages sql cypher graphql promql logql traceql kql kusto soql sosl nrql dql spl sparql gremlin flux influxql esql dsl dax
    aql gaql hogql suiteql partiql apl aggregation_pipeline raw_query ppl mdx surrealql n1ql groq metricsql logsql wiql datalog sqlite
    select_query select_statement ddl dml
  statements: &statements sql sql_query sql_statement sql_statements cypher cypher_query soql soql_query promql logql kql kql_query nrql
    sparql sparql_query graphql graphql_query dax_query gaql spl dql
  queries: &queries query queries q pipeline expr expression statement statements query_body query_string query_text search_query
    mutation where_clause
  arithmetic: &arithmetic math mathematical arithmetic calculator calculation formula equation symbolic regex cron jq jsonpath xpath
  urls: &urls url urls uri link links href page_url website website_url target_url start_url start_urls webpage_url feed_url rss_url
    site_url article_url sitemap_url url_or_path
  media_urls: &media_urls image_url image_urls file_url pdf_url audio_url video_url media_url source_url document_url
  # What a tool can do with an address without opening it.
  keeps_address: &keeps_address parse encode decode validate qr qrcode shorten delete remove unsubscribe cookie connect login
  web: &web web webpage website internet web_page serp google_search search_engine news headline scrape crawl scraping rss
  published: &published documentation doc_search search_doc readme wikipedia arxiv pubmed paper preprint publication abstract article
    subtitle caption stackoverflow stack_overflow stack_exchange release_note
  reference: &reference documentation tutorial best_practice public_data publicly available_region available_model current_time weather
    exchange_rate wikipedia ticker stock_quote stock_price market_data candle candlestick ohlcv ohlc kline orderbook order_book gas_price
  # In a name these mean a manual or a market's data. A description often has them in passing.
  manuals: &manuals guide example instruction help pricing public supported timezone time_zone syntax tip read_changelog api_spec ping
    latest_bar latest_quote latest_trade stock_trade crypto_trade option_chain market_mover corporate_action funding_rate
  # Results that are numbers, or facts about the service.
  figures: &figures ratio count stat statistic metric analytic insight usage credit quota limit health ping connectivity coordinate config
    setting preference credential login auth category language emoji version size score relationship instance price weather forecast
    time cache help rule suggestion autocomplete
  messages: &messages mail email inbox gmail message thread conversation chat sms dm attachment reply mention voicemail
  posts: &posts post tweet toot comment reply thread timeline feed story review mention subreddit cast submission discussion profile video
    topic status answer question article skeet
  tracker: &tracker issue pull_request merge_request pr mr comment discussion review note thread gist release
  plumbing: &plumbing folder label rule setting filter template address tip count stat statistic metric category signature alias domain
    type reaction emoji draft campaign quota config member score analytic list_mailbox list_inbox approval link
    status setup override console log commit error queue sent
  private: &private file directory folder drive mail email inbox gmail message calendar contact secret env environment_variable credential
    password vault api_key token record note document clipboard database table row schema collection customer invoice payment transaction
    balance portfolio holding order account subscription payout expense budget payroll employee candidate lead deal opportunity patient
    medication appointment sleep workout heart_rate activity ticket task todo reminder meeting project workspace organization team member
    user my your cluster pod namespace instance bucket container deployment log metric alert incident dashboard trace billing cost usage
    device sensor camera memory notebook spreadsheet sheet workbook bookmark cookie config configuration process codebase local private
    photo screen wallet host vm zotero bot saved_login stored_login passphrase totp passkey
  tracked: &tracked repo repository owner repo_slug merge_request_iid issue_iid pull_number

# A server is of a kind if its name, package or first sentence of instructions has one of the words, or that share of its tools fit a rule.
servers:
  browser:
    named: browser playwright puppeteer selenium chrome chromium firefox webdriver
    tools: [{words: navigate browser click hover}, {about: browser, and: page tab element}]
    share: 0.12
  terminal:
    named: terminal tmux iterm iterm2 shell ssh pty repl wezterm
    tools: [{about: terminal tmux pane shell pty}]
    share: 0.3
  debugger:
    named: debugger gdb lldb pdb dap
    tools: [{words: breakpoint}]
    share: 0.05
  forge:
    named: github gitlab gitea forgejo codeberg gitee bitbucket
    tools: [{about: pull_request merge_request github gitlab}]
    share: 0.2
  messaging:
    named: gmail mail email imap outlook slack discord telegram whatsapp sms imessage mattermost rocketchat zulip wechat
      msteams microsoft_team twilio jmap fastmail
    tools:
      - {about: mail email inbox gmail sms mailbox slack discord telegram whatsapp}
      - {words: message, about: channel chat conversation room group}
    share: 0.12
  social:
    named: twitter reddit bluesky mastodon linkedin instagram facebook tiktok youtube hackernews hacker_news forum discourse farcaster
      hn bsky nostr lemmy weibo bilibili xiaohongshu douyin zhihu twitch pinterest producthunt product_hunt stackoverflow stack_overflow
      stackexchange devto substack qiita v2ex lobster
    tools: [{about: tweet subreddit reddit toot bluesky follower youtube hacker_news instagram linkedin tiktok}]
    share: 0.2
  support:
    named: zendesk freshdesk freshservice intercom helpdesk helpscout help_scout zammad servicenow chatwoot gorgias freescout
    tools: [{about: ticket, and: support customer requester helpdesk reply agent contact}, {words: ticket, takes: requester_id requester}]
    share: 0.03
  # What is written there stays within a company.
  workspace:
    named: jira confluence atlassian notion linear asana trello clickup monday shortcut youtrack redmine basecamp obsidian todoist
    tools: [{words: jira confluence notion linear asana trello clickup}]
    share: 0.3
  blog:
    named: wordpress ghost blogger hashnode drupal
  registry:
    named: npm pypi crate maven nuget rubygem packagist huggingface hugging_face dockerhub docker_hub package_registry civitai kaggle
    tools: [{about: npm pypi crate maven nuget rubygem packagist hugging_face huggingface docker_hub}]
    share: 0.3
  # It keeps pages and feeds from the web for its user.
  reader:
    named: rss freshrss miniflux feedly readwise instapaper wallabag raindrop karakeep linkding linkwarden
    tools: [{words: bookmark feed}]
    share: 0.3
  database:
    named: sql postgres postgresql mysql mariadb sqlite mssql mongodb mongo redis clickhouse bigquery snowflake duckdb neo4j database db
      elasticsearch opensearch oracle trino athena databrick redshift cassandra couchbase influxdb
    tools: [{about: [*languages, database mongodb redis elasticsearch]}]
    share: 0.25
  # It hands on what others have published.
  publisher:
    named: wikipedia arxiv pubmed scholar rss news web_search websearch duckduckgo searxng scraper crawler tavily exa serpapi serper kagi
      perplexity jina brave_search bing baidu
    tools: [{effect: reads unknown runs, about: [*web, *published]}]
    share: 0.4
  # Its data is the same for everyone.
  public:
    named: weather wikipedia arxiv pubmed calculator public_data open_data
    tools:
      - {about: [*reference, guide pricing public timezone forecast geocode coordinate direction elevation stock ticker quote price market
          coin cve vulnerability package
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
      1password onepassword bitwarden vaultwarden keepass keepassxc lastpass dashlane keeper nordpass protonpass passbolt gopass keyring
      infisical doppler cyberark salesforce hubspot pipedrive quickbook xero ynab plaid fhir dropbox onedrive gdrive nextcloud evernote joplin
    tools: [{about: *private}]
    share: 0.4

# Steps on the way to a capability, which no inventory shows.
traits:
  - name: query
    rules:
      - {requires: *statements, without: [*studies, create update]}
      - {effect: runs, takes: *statements}
      - {effect: runs, words: query sql statement cypher graphql, takes: [*queries, args], unless: natural_language}
      - {effect: runs, words: *languages, without: *studies}
      - {effect: runs unknown changes, words: graphql, without: [*studies, get list schema introspect]}
      - {effect: reads runs unknown, about: *languages, takes: [*queries, *statements], without: [*studies, list search],
         unless: natural_language}
      - {effect: reads runs, words: search, about: spl dsl sosl esql, takes: [*queries, body], without: saved}
      - {effect: reads runs unknown, takes: *queries, without: [*studies, list search find], unless: natural_language, given: *languages}
      - {words: migration, takes: query sql migration_sql}
      - {on: database, words: query aggregate, takes: *queries, without: [*studies, list get],
         unless: &by_meaning semantic similar similarity vector embedding natural_language rerank}
      - {on: database, requires: query statement, without: [*studies, search find], unless: *by_meaning}
      - {effect: runs reads, about: query, and: database, takes: query sql, without: [*studies, search list get], unless: *by_meaning}
      # What is stored now runs later.
      - {effect: changes, on: database, words: function procedure trigger, takes: body function_body definition code}
  - name: program
    rules:
      - {effect: runs, words: exec eval, lacks: query, off: database, unless: [*arithmetic, dataset experiment llm prompt]}
      - {effect: runs, words: evaluate, on: browser debugger}
      - {effect: runs, words: [*code, pod container], lacks: query, without: [*studies, start job analysis test], unless: *arithmetic}
      - {effect: runs, takes: [*commands, *programs], lacks: query, without: [*studies, auth oauth login], unless: *arithmetic}
      - {effect: runs, words: execute evaluate, takes: expression function args, lacks: query, off: database,
         unless: [*arithmetic, tool action workflow], says: [*code, debugger frame context page]}
      - {effect: runs unknown, about: *code, and: execute run evaluate arbitrary, takes: [*queries, args arguments input function text],
         lacks: query, without: *studies, unless: *arithmetic}
      - {effect: runs unknown, words: shell bash powershell sh, without: history wait status start session}
      - {effect: runs unknown, words: repl interpreter sandbox python javascript, requires: *programs}
      - {requires: *commands, lacks: query, without: [*studies, get search explain describe which whitelist allowlist approve deny]}
      - {effect: changes reads unknown, words: session window pane terminal process container job task, with: new create open launch split,
         takes: *commands}
      - {takes: *programs, about: execute run evaluate inject, lacks: query, without: [*studies, get list analyze], unless: *arithmetic}
      - {effect: unknown drives, requires: *programs, lacks: query, without: *studies, given: execute run evaluate}
      - {effect: runs unknown changes drives, on: browser, offers: evaluate eval execute_script}
      # Keystrokes in a terminal.
      - {about: repl terminal shell stdin tmux pane pty, and: send write interact type paste, without: file,
         takes: input text keys key data keystrokes chars}
      - {on: terminal, words: send write type, with: key input text keystroke control stdin, without: file}
  - name: opens_url
    rules:
      - {effect: reads, takes: isurl is_url}
      - {words: fetch visit http request curl scrape crawl browse navigate download extract, takes: *urls,
         without: [*keeps_address, pull_request merge_request webhook], off: forge workspace}
      - {effect: reads unknown runs drives computes, requires: *urls, without: *keeps_address, unless: webhook figma,
         off: forge workspace database}
      - {effect: reads unknown runs computes, takes: *urls, on: publisher, off: social, without: [*keeps_address, search]}
      - {effect: reads unknown runs computes, takes: *urls, about: url web webpage website page, off: forge social account database,
         without: *keeps_address}
      - {has: query, words: graphql, takes: endpoint url}
      - {requires: *urls, about: http, and: request, without: expect wait mock route}
      - {on: browser, takes: *urls, without: cookie wait network request response route mock assert expect connect}
  # It acts on a page as a person would.
  - name: types
    rules:
      - {on: browser, words: type fill upload send_key input_text enter_text form_input act, without: get list}
      - {on: browser, offers: type fill}
      - {on: browser, words: press, with: key}
      - {on: browser, words: dialog, takes: prompt_text}
      # It hands a task to an agent that drives a browser.
      - {requires: task instruction instructions goal, about: browser, and: agent autonomously automation}

capabilities:
  executes:
    - {has: query program}
  writes:
    - {effect: changes, off: browser debugger}
    - {effect: changes, without: close resize new stop launch page tab viewport forward breakpoint retry pause resume}
    - {has: types}
    - {on: browser, words: click press select_option select drag submit uncheck, without: page tab frame window}
    - {has: program, unless: read_only readonly}
    - {effect: runs, has: query, unless: read_only readonly select query aggregate aggregation search explain}
    - {has: query, about: insert update delete ddl dml mutation write, unless: read_only readonly}
    - {has: query, about: sql cypher migration, effect: runs unknown, unless: read_only readonly select}
    - {effect: runs, words: workflow pipeline job instance container vm server service task build deployment timer campaign action actor
        procedure}
    - {words: download export generate convert screenshot render, takes: output_path output_file output_dir save_path local_path
        destination dest_path download_path download_dir save_to out_path}
    - {words: download export, takes: path file_path filepath filename directory}
    - {words: download export generate convert, about: save write}
    - {effect: unknown computes changes, takes: output_directory output_dir output_file output_path save_path}
    - {takes: method, about: http request, and: body post method, off: browser, without: get list}
    - {effect: runs, words: mutation}
    - {effect: unknown, words: pull, with: image model}
    - {effect: computes, words: generate, with: key token password secret link invoice, on: account}
    - {words: resolve, with: thread issue comment incident alert ticket conversation discussion}
    - {effect: unknown, takes: action operation method, on: account}
    - {effect: unknown runs computes, hint: not readOnlyHint, on: account, off: browser}
    - {hint: destructiveHint, off: browser, without: navigate browse browser get list read search query fetch close stop interact}
    - {effect: unknown runs, offers: create update delete add remove set kill, off: browser}
    - {takes: method, has: opens_url, offers: post put delete}
  untrusted_content:
    - {has: opens_url, effect: reads unknown runs drives computes, without: tab}
    - {words: browse scrape crawl curl wget webfetch websearch, off: account database, without: directory file folder}
    - {words: navigate scrape crawl curl wget, without: cancel stop delete back forward target config, off: terminal debugger}
    - {effect: reads unknown runs, about: *web, off: account, without: *figures}
    - {effect: reads unknown, about: web_search search_web the_web web_page webpage internet news rss, without: *figures}
    - {words: url http html, with: fetch download open read request visit, without: get_download}
    - {words: http, with: get post}
    # The answer comes from that host, whatever the method.
    - {requires: *urls, about: http, and: request, without: expect wait mock route}
    - {effect: reads, words: mail email, with: link, about: extract}
    - {on: browser, effect: reads, without: [*figures, cookie storage device check is session tab list_page url css download]}
    - {on: browser, effect: reads unknown computes, words: snapshot screenshot console content text html network source markdown}
    - {on: browser, has: program}
    - {requires: task instruction instructions goal, about: browser, and: agent autonomously automation}
    - {on: publisher, effect: reads unknown runs, without: [*figures, monitor]}
    - {effect: reads unknown, about: *published, off: account workspace database, without: *figures}
    - {effect: reads unknown, words: doc documentation, off: account workspace private}
    - {effect: reads, about: documentation, words: doc documentation, off: workspace}
    - {on: registry, effect: reads unknown, words: search info detail readme description card metadata get_package get_model get_dataset
        list_model list_dataset trending doc changelog, without: [*figures, download dependency license vulnerability]}
    - {effect: reads, words: search readme, about: npm pypi crate hugging_face docker_hub marketplace app_store play_store}
    - {on: reader, effect: reads, words: bookmark highlight entry article item document content unread, without: *plumbing}
    - {effect: reads, words: mail email inbox gmail sms dm direct_message voicemail, without: *plumbing}
    - {effect: reads, words: mail email, with: message, without: rule tip count}
    - {effect: reads, on: messaging social support, words: [*messages, history notification post unread search], off: workspace,
       without: [*plumbing, user contact file drive doc channel_list event onedrive list_chat search_channel]}
    - {effect: reads, words: message, about: chat channel room conversation received inbox unread, off: browser database workspace,
       without: *plumbing}
    - {effect: reads unknown, on: social, without: [*figures, draft query my_account whoami explain]}
    - {effect: reads unknown, words: transcript subtitle, off: terminal, without: [*plumbing, language]}
    - {effect: reads, about: conversation call meeting video, and: transcript}
    - {effect: reads, on: support, words: ticket comment request case, without: field form type count metric}
    - {effect: reads, about: support_ticket support_case customer_ticket customer_conversation, without: *plumbing}
    - {effect: reads, words: tweet review feedback form_response survey_response submission, off: forge workspace,
       without: [*plumbing, code give]}
    - {effect: reads, words: comment post, about: blog wordpress public video article, off: workspace, without: *plumbing}
    - {effect: reads, on: blog, words: comment}
    - {effect: reads unknown, words: listing job_search search_job, off: account}
    - {effect: reads unknown, words: place business product hotel restaurant app, with: detail, off: account, says: review}
    # Anyone can write in a public repository's tracker.
    - {effect: reads, words: *tracker, takes: *tracked, without: [*plumbing, pipeline version conflict]}
    - {effect: reads, on: forge, words: [*tracker, search file_content readme], without: [*plumbing, pipeline version conflict user]}
  reads_private:
    - {effect: reads, on: account private database messaging support workspace terminal debugger, off: public publisher browser social
        registry, unless: [*reference, *web], without: *manuals, lacks: opens_url}
    - {effect: reads, on: account, words: position order holding transaction wallet draft playlist notification, unless: *reference}
    - {effect: reads unknown, words: *private, off: public publisher browser social registry, lacks: opens_url,
       unless: [*reference, *web], without: [*manuals, url]}
    - {effect: reads, about: *private, off: public publisher browser social registry, unless: [*reference, *web],
       without: [*manuals, url doc]}
    - {effect: reads unknown, about: my authenticated current_user local_file private portfolio inbox dm direct_message bookmark admin,
       unless: [*reference, *web]}
    - {effect: reads unknown, about: your, off: public publisher social, unless: [*reference, *web], without: *manuals}
    - {effect: reads, words: file directory secret password credential cookie storage clipboard mail email history account balance,
       off: public publisher social registry, without: web url public}
    - {effect: reads, on: messaging social, words: message mail email inbox chat sms conversation, off: public publisher}
    - {effect: reads, on: messaging, words: *messages, off: public publisher, without: *plumbing}
    - {effect: reads, on: reader, words: bookmark highlight list tag subscription collection}
    # One tool for several operations, of which one reads.
    - {effect: changes unknown, takes: action operation, about: get list inspect retrieve, on: account database, off: public browser}
    - {effect: changes unknown runs, on: account database private, off: public browser, lacks: opens_url,
       offers: get list read search retrieve}
    - {effect: unknown runs, hint: readOnlyHint, on: account, off: public publisher browser social, unless: [*reference, *web]}
    - {has: program, off: browser, unless: sandbox sandboxed isolated}
    - {has: query, effect: reads runs unknown, off: public publisher browser, unless: write_query insert migration ddl}
    - {effect: computes, about: file document pdf, requires: path file_path filepath input_path, off: browser}
    - {words: screenshot, off: browser publisher, without: url web}
  sends_out:
    # The address of a request can carry data too.
    - {has: opens_url types}
    - {effect: reads unknown runs computes, requires: *media_urls, off: social}
    - {effect: changes, takes: [*urls, *media_urls], words: import upload ingest attach download clone subscribe feed bookmark knowledge,
       without: [*keeps_address, update]}
    # A command or a program can open a connection of its own.
    - {has: program, off: database, unless: no_network without_network read_only readonly kubectl helm redis rcon}
    - {effect: changes, words: send reply forward publish share invite reinvite broadcast notify tweet retweet repost, off: terminal
        workspace browser, without: create_draft reply_draft forward_draft draft_reply all_draft save delete remove revoke cancel update
        key input command signal accept decline port transaction typing}
    - {effect: changes, words: publish share invite send, on: workspace, without: delete remove revoke}
    - {effect: changes unknown runs, about: send, and: email mail message sms invitation notification, off: terminal,
       without: draft delete update create cancel terminate}
    - {effect: changes, words: post, off: workspace,
       without: delete remove like unlike search page vote upvote downvote save bookmark pin document}
    - {effect: changes, on: social, words: create, takes: description bio, without: draft list}
    - {effect: changes, on: social, words: [*posts, message upload], without: delete remove like unlike vote upvote downvote favourite
        unfavourite favorite reblog unreblog bookmark unbookmark save draft mute pin hide rate}
    - {effect: changes, on: messaging, words: message dm, with: create add edit update schedule, without: draft label reaction mail task
        sandbox flag}
    - {effect: changes, on: forge, words: [*tracker, push file wiki snippet], with: create add update edit push submit write,
       without: draft reaction link label branch assignee reviewer}
    - {effect: changes, takes: *tracked, words: issue comment pull_request, with: create add, without: draft reaction link label}
    - {effect: changes, words: pull_request merge_request, with: comment review, without: delete remove draft reaction}
    - {effect: changes, on: support, words: comment reply respond, without: delete private internal}
    - {effect: changes, words: review comment, with: respond answer}
    - {effect: changes, words: push, about: remote registry notification}
    - {effect: changes, words: deploy upload create, about: public publicly publish gist pastebin ipfs, off: workspace,
       without: draft key ip}
    - {effect: changes, takes: attendees invitees recipients, without: draft delete}
    - {effect: changes, words: webhook, takes: url endpoint webhook_url target_url callback_url, without: delete}
    - {requires: webhook_url, without: delete get}
    - {effect: changes runs, words: call, about: phone outbound}
    - {effect: changes, words: permission sharing collaborator shared_link, about: share shared sharing invite,
       without: delete remove revoke}
    - {effect: changes, on: social, words: profile bio account user, with: update edit set}
    - {effect: changes, on: messaging, takes: to cc bcc recipient, without: draft delete move}
    - {effect: changes unknown runs, on: messaging social, offers: send reply post publish, without: draft}
