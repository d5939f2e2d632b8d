package manifest

import (
	"fmt"
	"slices"
	"strings"

	"archipelago-terminal/api/wire"
)

// maxID is the longest id that the node's RPC takes.
const maxID = 64

var wellFormedID = matches(`^[a-z0-9]+(-[a-z0-9]+)*$`)

// problem says why a name cannot be used. Its text continues a sentence that begins with the name.
type problem struct{ text, fix string }

func (p *problem) errorAbout(name string) error {
	if p == nil {
		return nil
	}
	return wire.Errorf(wire.Invalid, "%.80q %s. %s", name, p.text, p.fix)
}

func formProblem(name string) *problem {
	switch {
	case !wellFormedID(name):
		const fix = "Use lower-case letters and digits, with single hyphens between them, as in tide-table."
		return &problem{"is not an id", fix}
	case len(name) > maxID:
		return &problem{fmt.Sprintf("is over the %d characters that the node's RPC takes", maxID), "Shorten it."}
	}
	return nil
}

// ownerProblem reports a listed id that is the node's, or one of its apps'.
func ownerProblem(listed string) *problem {
	switch {
	case slices.Contains(nodeData, listed):
		return &problem{"names the node's own data, so uninstalling the app would delete that", "Choose another name."}
	case takenByShippedApp(listed):
		return &problem{"belongs to an app that comes with the node", "Choose another name."}
	}
	return nil
}

// listingProblem judges an id or a container's name by what the node lists it as.
func listingProblem(name string) *problem {
	listed := ListedAs(name)
	found := ownerProblem(listed)
	if found != nil && listed != name {
		found.text = fmt.Sprintf("is listed by the node as %q, which %s", listed, found.text)
	}
	return found
}

// nameProblem says why an app of the owner's cannot have an id or a container name.
func nameProblem(name string) *problem {
	if found := formProblem(name); found != nil {
		return found
	}
	if found := listingProblem(name); found != nil {
		return found
	}
	if neverListed(name) {
		return &problem{"ends in -ui, so the node would never list the app", "End it some other way, such as -web."}
	}
	return nil
}

// CheckOwnID says why an app of the owner's cannot have an id.
func CheckOwnID(id string) error { return nameProblem(id).errorAbout(id) }

// CheckRemovable says why an id must not be uninstalled. An app whose id CheckOwnID refuses may be
// on a node already, and can be removed as long as nobody else's data goes with it.
func CheckRemovable(id string, keepData bool) error {
	if found := formProblem(id); found != nil {
		return found.errorAbout(id)
	}
	if found := ownerProblem(id); found != nil {
		found.fix = "Name an app that `archy app install` put there."
		return found.errorAbout(id)
	}
	listed := ListedAs(id)
	found := listingProblem(id)
	switch {
	case found == nil:
		return nil
	case takenByShippedApp(listed) || slices.Contains(sharedData, listed):
		// The node's own containers have such names, so this could remove one of them.
		found.fix = "Use the dashboard."
	case keepData:
		return nil
	default:
		found.fix = "Leave out --delete-data."
	}
	return found.errorAbout(id)
}

func checkIdentity(app value, folder string) {
	id := app.get("id")
	checkID(app, folder)
	checkContainerName(app)
	app.get("name").mustBeFilled()
	app.get("version").must(matches(`[0-9]`), "has no digit", "Write a version such as 0.1.0.")
	if description := app.get("description"); strings.TrimSpace(description.text()) == "" {
		description.warn("The app has no description.", "Say in a sentence what it does.")
	}
	for _, item := range app.get("install_prerequisites").items() {
		item.must(matches(`^[a-z0-9-]+$`), "is not an app's id", "Use lower-case letters, digits and hyphens.")
		item.must(func(text string) bool { return text != id.text() }, "is this app itself", "Remove it from the list.")
	}
}

func checkID(app value, folder string) {
	id := app.get("id")
	name := id.text()
	if !shipped(app) && !id.mustNotHave(nameProblem(name)) {
		return
	}
	// Only hyphens tell a shipped app's id from its folder's name, as in homeassistant.
	respelt := shipped(app) && strings.ReplaceAll(folder, "-", "") == name
	if folder != "" && folder != name && !respelt {
		text := fmt.Sprintf("is not the name of its folder, %q", folder)
		id.mustNotHave(&problem{text, "Rename the folder, or change the id."})
	}
	if listed := ListedAs(name); listed != name && !shipped(app) {
		id.warn(listedElsewhere(listed), "Leave out archy-.")
	}
}

func checkContainerName(app value) {
	container := app.get("container_name")
	listed := ListedAs(container.text())
	switch {
	case container.text() == "", listed == ListedAs(app.get("id").text()):
	case shipped(app) && takenByShippedApp(listed):
	case container.mustNotHave(nameProblem(container.text())):
		container.warn(listedElsewhere(listed), "Remove `container_name`, so that the app is listed by its id.")
	}
}

func listedElsewhere(listed string) string {
	return fmt.Sprintf("The node lists this app as %q, so uninstalling it in the dashboard can delete %s.",
		listed, dataRoot+listed)
}

// mustNotHave fails a value that has a problem, and reports whether it had none.
func (v value) mustNotHave(found *problem) bool {
	if found == nil {
		return true
	}
	return v.must(func(string) bool { return false }, found.text, found.fix)
}
