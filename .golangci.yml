version: "2"

run:
  timeout: 20m

linters:
  default: standard
  enable:
    - depguard
    - errorlint
    - gocritic
    - lll
    - misspell
    - nolintlint
    - revive
    - unconvert
    - unparam
  settings:
    gocritic:
      disable-all: true
      enabled-checks: [ruleguard]
      settings:
        ruleguard:
          failOn: all
          rules: "${base-path}/test/style/rules.go"
    lll:
      line-length: 120
      tab-width: 4
    misspell:
      ignore-rules: [colour, behaviour]
    nolintlint:
      require-explanation: true
      require-specific: true
    # A folder imports nothing from a floor above its own; see docs/architecture.md. Each rule names a floor's
    # packages, and the folders that may not import them.
    depguard:
      rules:
        tests:
          files: ["!$test", "!${base-path}/test/**"]
          deny:
            - { pkg: archipelago-terminal/test/, desc: only tests use the rigs }
        front-ends:
          files:
            - "!$test"
            - "${base-path}/{helper,owner}/**"
            - "${base-path}/{sessions,agents,runs,apps,setup,skills,backup,notify}/**"
            - "${base-path}/{api,assets,internal}/**"
          deny:
            - { pkg: fyne.io, desc: only the window knows the toolkit }
            - { pkg: archipelago-terminal/gui, desc: front ends are on a floor above }
            - { pkg: archipelago-terminal/dashboards, desc: front ends are on a floor above }
            - { pkg: archipelago-terminal/web, desc: front ends are on a floor above }
            - { pkg: archipelago-terminal/terminal, desc: front ends are on a floor above }
            - { pkg: archipelago-terminal/kiosk, desc: front ends are on a floor above }
        services:
          files:
            - "!$test"
            - "${base-path}/{sessions,agents,runs,apps,setup,skills,backup,notify}/**"
            - "${base-path}/{api,assets,internal}/**"
          deny:
            - { pkg: archipelago-terminal/helper, desc: the services are on a floor above }
            - { pkg: archipelago-terminal/owner, desc: the services are on a floor above }
        work:
          files: ["!$test", "${base-path}/{api,assets,internal}/**"]
          deny:
            - { pkg: archipelago-terminal/sessions, desc: the work is on a floor above }
            - { pkg: archipelago-terminal/agents, desc: the work is on a floor above }
            - { pkg: archipelago-terminal/runs, desc: the work is on a floor above }
            - { pkg: archipelago-terminal/apps, desc: the work is on a floor above }
            - { pkg: archipelago-terminal/setup, desc: the work is on a floor above }
            - { pkg: archipelago-terminal/skills, desc: the work is on a floor above }
            - { pkg: archipelago-terminal/backup, desc: the work is on a floor above }
            - { pkg: archipelago-terminal/notify, desc: the work is on a floor above }
        api:
          files: ["!$test", "${base-path}/{assets,internal}/**"]
          deny:
            - { pkg: archipelago-terminal/api/bus, desc: of api only wire and catalog are below }
            - { pkg: archipelago-terminal/api/client, desc: of api only wire and catalog are below }
            - { pkg: archipelago-terminal/api/words, desc: of api only wire and catalog are below }
        leaves:
          files: ["!$test", "${base-path}/api/{wire,catalog}/**", "${base-path}/internal/store/**"]
          deny:
            - { pkg: archipelago-terminal/, desc: these import nothing of ours }

        # Some packages on a lower floor are still out of bounds.
        front-ends-use-the-client:
          files:
            - "!$test"
            - "${base-path}/{gui,dashboards,web,terminal,kiosk,cmd}/**"
            - "${base-path}/main.go"
            - "!${base-path}/cmd/archy/{services,owner}.go" # These start the services.
            - "!${base-path}/cmd/archy/{launch,hook}.go" # These run inside a pane, beside its agent.
          deny:
            - { pkg: archipelago-terminal/helper, desc: front ends call api/client }
            - { pkg: archipelago-terminal/owner, desc: front ends call api/client }
            - { pkg: archipelago-terminal/api/bus, desc: front ends call api/client }
            - { pkg: archipelago-terminal/sessions, desc: front ends call api/client }
            - { pkg: archipelago-terminal/backup, desc: front ends call api/client }
            - { pkg: archipelago-terminal/notify, desc: front ends call api/client }
            - { pkg: "archipelago-terminal/setup$", desc: front ends call api/client }
            - { pkg: "archipelago-terminal/runs$", desc: front ends call api/client }
            - { pkg: archipelago-terminal/runs/ledger, desc: front ends call api/client }
            - { pkg: archipelago-terminal/agents/, desc: front ends call api/client }
            - { pkg: archipelago-terminal/apps/workshop, desc: front ends call api/client }
            - { pkg: archipelago-terminal/internal/store, desc: only the helper opens the database }
        work-knows-no-client:
          files: ["!$test", "${base-path}/{owner,helper,terminal,sessions,agents,runs,apps,setup,skills,backup,notify}/**"]
          deny:
            - { pkg: archipelago-terminal/api/client, desc: the client is for front ends }
        only-the-window-uses-fyne:
          files: ["!$test", "${base-path}/{cmd,web}/**", "${base-path}/terminal/{screen,input,paint,history}/**"]
          deny:
            - { pkg: fyne.io, desc: only the window knows the toolkit }
            - { pkg: archipelago-terminal/gui, desc: archy builds without the window }
  exclusions:
    presets: [std-error-handling]

formatters:
  enable: [gofmt, goimports, golines]
  settings:
    goimports:
      local-prefixes: [archipelago-terminal]
    golines:
      max-len: 120
      tab-len: 4
      reformat-tags: false
