app:
  id: terminal-tile
  name: Terminal
  version: 1.0.0
  description: Resume this node's terminal sessions and agents in your browser.
  container:
    build:
      context: .
      tag: localhost/archipelago-terminal-tile:1.0.0
  resources:
    cpu_limit: 1
    memory_limit: 32m
  security:
    capabilities: []
    readonly_root: true
    no_new_privileges: true
    network_policy: isolated
  ports:
    - host: 7441
      container: 8080
      bind: 127.0.0.1
      auth: gated
  health_check:
    type: http
    endpoint: http://127.0.0.1:8080
    path: /
  interfaces:
    main:
      type: ui
      port: 7441
  metadata:
    icon: /assets/img/app-icons/terminal-tile.svg
    launch:
      open_in_new_tab: true
