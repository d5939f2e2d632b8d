package manifest

import (
	"path"
	"slices"
	"strings"
)

const dataRoot = "/var/lib/archipelago/"

// hostSockets are the two places outside the data folder that may be mounted.
var hostSockets = []string{"/run/user/1000/podman/podman.sock", "/var/run/dbus"}

func volumeName(name string) bool { return matches(`^[A-Za-z0-9._-]+$`)(name) && !climbs(name) }

func checkVolumes(app value) {
	for _, volume := range app.get("volumes").items() {
		source := volume.get("source")
		volume.get("type").mustBeOneOf("bind", "volume", "tmpfs")
		switch volume.get("type").text() {
		case "tmpfs":
			volume.get("target").mustBeFilled()
			if source.text() != "" {
				source.fail("A tmpfs has no source.", "Remove it.")
			}
		case "bind", "volume":
			checkSource(app, volume)
			volume.get("target").mustBeAbsolute()
			options := distinct{}
			for _, option := range volume.get("options").items() {
				option.mustBeOneOf("rw", "ro", "z", "Z", "shared", "rshared", "slave", "rslave")
				options.add(option, option.text())
			}
			if misplaced := volume.get("tmpfs_options"); misplaced.present() {
				misplaced.fail("Only a tmpfs takes these options.", "Remove them.")
			}
		}
	}
}

func checkSource(app, volume value) {
	source := volume.get("source")
	id, name := app.get("id").text(), source.text()
	switch {
	case volumeName(name):
		owns := func(app string) bool { return strings.HasPrefix(name+"-", app+"-") }
		if !owns(id) && slices.ContainsFunc(shippedApps, owns) {
			reportOthersData(app, source, "This is another app's volume.", "Name it "+id+"-data.")
		}
	case volume.get("type").text() != "bind":
		source.fail(
			"A volume needs a name of letters, digits, dots, _ and hyphens as its source.",
			"Name it "+id+"-data, or use `type: bind` for a path.",
		)
	case slices.Contains(hostSockets, name):
		source.warn(
			"Through this socket the app controls the node itself.",
			"Remove it, unless that is what the app is for.",
		)
	case strings.HasPrefix(name, dataRoot) && !climbs(name):
		isReadOnly := func(option value) bool { return option.text() == "ro" }
		checkOwnData(app, source, slices.ContainsFunc(volume.get("options").items(), isReadOnly))
	default:
		source.fail("A bind mount needs a source under "+dataRoot+", without `..`.", "Use "+dataRoot+id+".")
	}
}

// commonWords say nothing about whose folder it is.
var commonWords = strings.Fields("api app apps archy data db my server test ui web")

// checkOwnData keeps an app to its own folder, which the node does not.
func checkOwnData(app, place value, readOnly bool) {
	id := app.get("id").text()
	folder, _, _ := strings.Cut(strings.TrimPrefix(path.Clean(place.text())+"/", dataRoot), "/")
	related := slices.ContainsFunc(strings.Split(folder, "-"), func(word string) bool {
		return !slices.Contains(commonWords, word) && slices.Contains(strings.Split(id, "-"), word)
	})
	fix := "Keep the app's data under " + dataRoot + id + "."
	switch {
	case folder == id:
	case slices.Contains(sharedData, folder) && (related || readOnly):
		reportOthersData(app, place, "This is another app's data.", fix)
	case folder == "" || slices.Contains(nodeData, folder) || strings.ContainsAny(folder, "._"):
		place.fail("This is the node's own data.", fix)
	case takenByShippedApp(folder) || !related:
		reportOthersData(app, place, "This is another app's data.", fix)
	default:
		place.warn("The folder is not named by the app's id, so the node does not know whose it is.", fix)
	}
}

// reportOthersData only warns a shipped app, since the node's own apps share folders on purpose.
func reportOthersData(app, place value, message, fix string) {
	if shipped(app) {
		place.warn(message, fix)
	} else {
		place.fail(message, fix)
	}
}

func checkFiles(app value) {
	for _, file := range app.get("files").items() {
		file.get("content").must(matches(`(?s).`), "is empty", "Give the file content, or remove it.")
		if place := file.get("path"); place.mustBeAbsolute() {
			place.must(func(name string) bool {
				return slices.ContainsFunc(app.get("volumes").items(), func(volume value) bool {
					source := volume.get("source").text()
					holds := strings.HasPrefix(path.Clean(name)+"/", path.Clean(source)+"/")
					return source != "" && volume.get("type").text() != "tmpfs" && holds
				})
			}, "is in none of the app's volumes", "Put it at or below a bind mount's source.")
		}
	}
}
