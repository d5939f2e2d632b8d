package manifest

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"archipelago-terminal/internal/pattern"
)

// nodeRegistries hold the images of the node's own apps. The second is a mirror that nodes still trust.
var nodeRegistries = []string{"source.archipelago-foundation.org", "146.59.87.168:3000"}

var registries = append([]string{"docker.io", "ghcr.io", "localhost"}, nodeRegistries...)

func checkContainer(app value) {
	container := app.get("container")
	if image, build := container.get("image"), container.get("build"); image.present() == build.present() {
		container.fail(
			"The app needs exactly one of `image` and `build`.",
			"Keep `build` for your own source, or `image` for one that is pulled.",
		)
	}
	container.get("build", "context").mustBeFilled()
	container.get("network").must(func(name string) bool {
		return name != "" && !strings.HasPrefix(name, "container:") && !strings.HasPrefix(name, "ns:")
	}, "is not a network that an app may join", "Use archy-net, pasta or slirp4netns, or leave it out.")
	for _, alias := range container.get("network_aliases").items() {
		alias.must(
			matches(`^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$`),
			"is not a host name",
			"Use up to 63 lower-case letters, digits and inner hyphens.",
		)
	}
	if entrypoint := container.get("entrypoint"); entrypoint.is(yaml.SequenceNode) && entrypoint.items() == nil {
		entrypoint.fail("The entrypoint is empty.", "Name a program, or leave the key out.")
	}
	for _, argument := range slices.Concat(container.get("entrypoint").items(), container.get("custom_args").items()) {
		argument.must(matches(`(?s).`), "is empty", "Remove it.")
	}
	container.get("data_uid").must(matches(`^[0-9]+:[0-9]+$`), "is not UID:GID", `Write it as "1000:1000".`)
	devices := distinct{}
	for _, device := range app.get("devices").items() {
		isDevice := func(path string) bool { return strings.HasPrefix(path, "/dev/") && !climbs(path) }
		device.must(isDevice, "is not a device", "Give a path under /dev/, without `..`.")
		devices.add(device, device.text())
	}
}

func checkImage(app value) {
	for _, image := range []value{app.get("container", "image"), app.get("container", "build", "tag")} {
		name := image.text()
		registry, _, _ := strings.Cut(name, "/")
		isName := matches("^[^ \t\r\n`&|;$()<>]{1,256}$")
		const fix = "Use 1 to 256 characters, without spaces or shell punctuation."
		if !image.is(yaml.ScalarNode) || !image.must(isName, "is not an image's name", fix) {
			continue
		}
		image.must(func(string) bool {
			return slices.Contains(registries, registry) || registry != "" && !strings.ContainsAny(registry, ".:")
		}, "is not from a registry that the node trusts",
			"Begin it with one of "+strings.Join(registries[:4], ", ")+", as in docker.io/library/nginx:1.25.")
		const unpinned, pin = "The tag `latest` is not pinned.", "Name a version."
		switch latest := strings.HasSuffix(name, ":latest"); {
		case latest && (registry == "localhost" || app.get("internal").says(true)):
			image.warn(unpinned, pin)
		case latest && shipped(app) && slices.Contains(nodeRegistries, registry):
			image.warn(unpinned+" The node runs it, but its preflight refuses a submission with it.", pin)
		case latest:
			image.fail(unpinned, pin)
		case !strings.Contains(name[strings.LastIndexByte(name, '/')+1:], ":"):
			image.warn("The image has no tag.", pin)
		}
	}
}

var (
	placeholder  = pattern.New(`\{\{(HOST_IP|HOST_MDNS|DISK_GB|BITCOIN_HOST|NODE_IDENTITY_PUBKEYS)\}\}`)
	secretLike   = matches(`(?i)PASS|SECRET|TOKEN|API_KEY|PRIVATE_KEY`)
	assignment   = matches(`^[A-Za-z_][A-Za-z0-9_]*=`)
	limitsMemory = matches(`^[0-9]+[mMgG]?$`)
)

func checkEnvironment(app value) {
	keys := distinct{}
	for _, variable := range app.get("environment").items() {
		key, setting, _ := strings.Cut(variable.text(), "=")
		// The finding does not quote the line, which may hold a secret.
		if variable.is(yaml.ScalarNode) && !assignment(variable.text()) {
			variable.fail("This is not KEY=VALUE.", "Use letters, digits and _ for the key, and no digit first.")
			continue
		}
		keys.add(variable, key)
		if secretLike(key) && setting != "" {
			variable.warn(
				key+" looks like a secret, and the manifest is not private.",
				"Use `generated_secrets` and `secret_env`.",
			)
		}
	}
	keys = distinct{}
	for _, derived := range app.get("container", "derived_env").items() {
		derived.get("key").mustBeFilled()
		keys.add(derived.get("key"), derived.get("key").text())
		isKnown := func(template string) bool {
			return !strings.Contains(placeholder().ReplaceAllString(template, ""), "{{")
		}
		derived.get("template").must(isKnown, "has an unknown or unclosed placeholder",
			"Use {{HOST_IP}}, {{HOST_MDNS}}, {{DISK_GB}}, {{BITCOIN_HOST}} or {{NODE_IDENTITY_PUBKEYS}}, "+
				"without spaces.")
	}
}

func checkSecrets(app value) {
	container, keys, files := app.get("container"), distinct{}, distinct{}
	fileName := func(v value) bool {
		isName := func(name string) bool { return name != "" && !strings.Contains(name, "/") && !climbs(name) }
		return v.must(isName, "is not a file's name", "Leave out / and `..`.")
	}
	for _, secret := range container.get("generated_secrets").items() {
		name := secret.get("name")
		if fileName(name) && name.present() && !strings.HasPrefix(name.text(), app.get("id").text()) {
			name.warn("Secrets of all apps share one folder, so this name may be taken.", "Begin it with the app's id.")
		}
		secret.get("kind").mustBeOneOf("hex16", "hex32", "base64", "bcrypt")
		files.add(name, name.text())
		if secret.get("kind").text() == "bcrypt" {
			files.add(name, name.text()+".pw")
		}
	}
	for _, secret := range container.get("secret_env").items() {
		secret.get("key").mustBeFilled()
		keys.add(secret.get("key"), secret.get("key").text())
		if file := secret.get("secret_file"); fileName(file) && file.present() && !files[file.text()] {
			file.warn(
				"The app does not generate this secret, so it is another app's, or the start will fail.",
				"Add it to `generated_secrets`, unless it is shared on purpose.",
			)
		}
	}
	for _, certificate := range container.get("generated_certs").items() {
		for _, file := range []value{certificate.get("crt"), certificate.get("key")} {
			if file.mustBeAbsolute() && strings.HasPrefix(file.text(), dataRoot) {
				checkOwnData(app, file, false)
			}
		}
	}
}

func checkResources(app value) {
	switch memory := app.get("resources", "memory_limit"); {
	case !memory.present():
		memory.warn("The app has no memory limit.", "Add `memory_limit: 256m` under `resources`.")
	case !limitsMemory(memory.text()):
		size := cmp.Or(regexp.MustCompile(`^[0-9]+[mMgG]`).FindString(memory.text()), "512m")
		memory.warn("The node reads "+memory.text()+" as no limit at all.", "Write "+strings.ToLower(size)+".")
	}
	if cpu := app.get("resources", "cpu_limit"); !cpu.present() {
		cpu.warn("The app has no CPU limit.", "Add `cpu_limit: 1` under `resources`.")
	}
}

func checkSecurity(app value) {
	security, seen := app.get("security"), distinct{}
	if !security.present() {
		security.warn(
			"With no security block, the root is writable and the app may gain privileges.",
			"Add `security:` with `readonly_root: true` and `no_new_privileges: true`.",
		)
	}
	for _, capability := range security.get("capabilities").items() {
		capability.mustBeOneOf("CHOWN", "DAC_OVERRIDE", "FOWNER", "NET_ADMIN", "NET_BIND_SERVICE",
			"NET_RAW", "SETGID", "SETUID", "SYS_ADMIN", "SYS_CHROOT")
		seen.add(capability, capability.text())
	}
	security.get("network_policy").mustBeOneOf("isolated", "bridge", "host", "")
	if privileges := security.get("no_new_privileges"); privileges.says(false) {
		privileges.fail("The app may gain privileges.", "Set it to true.")
	}
	if root := security.get("readonly_root"); root.says(false) {
		root.warn("The app's root is writable.", "Set it to true, and keep what changes in a volume.")
	}
}

func checkHooks(app value) {
	steps := slices.Concat(app.get("hooks", "post_install").items(), app.get("hooks", "pre_start").items())
	for _, step := range steps {
		copying := step.get("copy_from_host")
		command := step.get("exec")
		if step.is(yaml.MappingNode) && command.items() == nil && (command.present() || !copying.present()) {
			step.fail("The step does nothing.", "Give `exec` a program and its arguments, or use `copy_from_host`.")
		}
		source := copying.get("src")
		isRelative := func(path string) bool { return path != "" && path[0] != '/' && !climbs(path) }
		source.must(isRelative, "is not a plain relative path", "Give one such as web-ui/nostr-provider.js.")
		isOwn := strings.HasPrefix(source.text(), app.get("id").text()+"/")
		if source.present() && !isOwn && !strings.HasPrefix(source.text(), "web-ui/") {
			source.warn(
				"This copies a file of the node's, or of another app's, into the app.",
				"Copy only from web-ui/, or from the app's own folder.",
			)
		}
		copying.get("dest").must(matches(`^/`), "is not an absolute path", "Begin it with /.")
	}
}
