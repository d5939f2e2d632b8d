app:
  id: tide
  name: Tide
  version: 1.0
  description: Tide tables.
  container:
    image: docker.io/library/nginx:1.25
    network: archy-net
    network_aliases: [tide]
    entrypoint: [nginx]
    custom_args: [-q]
    data_uid: "1000:1000"
    derived_env:
      - {key: HOST, template: "{{HOST_IP}}"}
    generated_secrets:
      - {name: tide-key, kind: bcrypt}
    secret_env:
      - {key: KEY, secret_file: tide-key, optional: false}
    generated_certs:
      - {crt: /var/lib/archipelago/tide/a.crt, key: /var/lib/archipelago/tide/a.key}
  dependencies: [{storage: 1Gi}, {app_id: datum}, "bitcoin:archival"]
  install_prerequisites: [datum]
  backup_before_runtime_change: true
  resources: {cpu_limit: 1, memory_limit: 512m}
  environment: [TZ=UTC]
  devices: [/dev/dri]
  security:
    capabilities: [CHOWN]
    readonly_root: true
    no_new_privileges: true
    network_policy: isolated
  ports:
    - {host: 8400, container: 80, protocol: tcp, bind: 127.0.0.1, auth: gated}
  volumes:
    - {type: bind, source: /var/lib/archipelago/tide, target: /data, options: [rw]}
    - {type: volume, source: tide-cache, target: /cache}
    - {type: tmpfs, target: /tmp}
  files:
    - {path: /var/lib/archipelago/tide/a.json, content: "{}"}
  health_check: {type: http, endpoint: "http://127.0.0.1:80", retries: 3}
  interfaces:
    main: {port: 8400, type: ui, protocol: http, path: /, name: Tides, description: Tables}
  hooks:
    post_install:
      - exec: [date]
      - copy_from_host: {src: web-ui/a.js, dest: /data/a.js}
  metadata:
    launch: {open_in_new_tab: true, requires_host_frame: false}
  networking: kept
