package manifest

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
	"go.yaml.in/yaml/v3"
)

// shape is the type that the node's parser wants in one place.
type shape struct {
	name   string
	fits   func(value) bool
	fields map[string]shape // A key that ends in ! is required.
	each   *shape           // Of a list's items, or a free map's values.
	open   bool             // Unknown keys are kept, so only a near miss is suspect.
}

func ofKind(kind yaml.Kind) func(value) bool { return func(v value) bool { return v.is(kind) } }
func tagged(tag string) func(value) bool {
	return func(v value) bool { return v.is(yaml.ScalarNode) && v.node.ShortTag() == tag }
}

func between(least, most int64) shape {
	name := fmt.Sprintf("a whole number from %d to %d, without quotes", least, most)
	return shape{name: name, fits: func(v value) bool {
		n, ok := v.number()
		return ok && n >= least && n <= most
	}}
}

type fields = map[string]shape

func record(f fields) shape { return shape{name: "a map", fits: ofKind(yaml.MappingNode), fields: f} }
func list(of shape) shape   { return shape{name: "a list", fits: ofKind(yaml.SequenceNode), each: &of} }
func mapOf(of shape) shape  { return shape{name: "a map", fits: ofKind(yaml.MappingNode), each: &of} }

func extensible(f fields) shape {
	s := record(f)
	s.open = true
	return s
}

// extension is a map that the parser does not look into.
func extension(keys ...string) shape {
	s := extensible(fields{})
	for _, key := range keys {
		s.fields[key] = anything
	}
	s.fits = anything.fits
	return s
}

var (
	anything = shape{fits: func(value) bool { return true }}
	// The parser reads any scalar as text, except where it tries several forms in turn.
	text    = shape{name: "text", fits: ofKind(yaml.ScalarNode)}
	word    = shape{name: "text, in quotes if it looks like a number", fits: tagged("!!str")}
	texts   = list(text)
	boolean = shape{name: "true or false, without quotes", fits: tagged("!!bool")}
	count   = between(0, 1<<32-1)
	port    = between(1, 65535)

	dependency = shape{name: "`storage: SIZE`, `app_id: ID` or a name", fits: func(v value) bool {
		namesApp := word.fits(v.get("app_id")) && (!v.get("version").present() || word.fits(v.get("version")))
		return word.fits(v) || word.fits(v.get("storage")) || namesApp
	}}
	hookSteps = list(record(fields{"exec": list(word), "copy_from_host": record(fields{"src!": word, "dest!": word})}))

	schema = record(fields{"app!": extensible(fields{
		"id!": text, "name!": text, "version!": text, "description": text,
		"container": record(fields{
			"image": text, "pull_policy": text, "image_signature": text, "network": text, "data_uid": text,
			"network_aliases": texts, "entrypoint": texts, "custom_args": texts, "media_registration_identity": boolean,
			"build": record(fields{
				"context!": text, "tag!": text, "dockerfile": text, "build_args": mapOf(text),
			}),
			"derived_env":       list(record(fields{"key!": text, "template!": text})),
			"secret_env":        list(record(fields{"key!": text, "secret_file!": text, "optional": boolean})),
			"generated_secrets": list(record(fields{"name!": text, "kind!": text})),
			"generated_certs":   list(record(fields{"crt!": text, "key!": text, "common_name": text, "sans": texts})),
		}),
		"dependencies": list(dependency), "environment": texts, "devices": texts,
		"install_prerequisites": list(word), "backup_before_runtime_change": boolean,
		"resources": record(fields{"cpu_limit": count, "memory_limit": text, "disk_limit": text}),
		"security": record(fields{
			"capabilities": texts, "readonly_root": boolean, "no_new_privileges": boolean,
			"network_policy": text, "apparmor_profile": text,
		}),
		"ports": list(record(fields{
			"host!": port, "container!": port, "protocol": text, "bind": text,
			"auth": text, "auth_rationale": text, "session_passthrough": boolean,
		})),
		"volumes": list(record(fields{
			"type!": text, "target!": text, "source": text, "options": texts, "tmpfs_options": text,
		})),
		"files": list(record(fields{"path!": text, "content!": text, "overwrite": boolean})),
		"health_check": record(fields{
			"type!": text, "endpoint": text, "path": text, "interval": text, "timeout": text, "retries": count,
		}),
		"interfaces": mapOf(record(fields{
			"port!": port, "type": text, "protocol": text, "path": text, "name": text, "description": text,
		})),
		"hooks": record(fields{"post_install": hookSteps, "pre_start": hookSteps}),

		"metadata": extension(
			"icon", "category", "tier", "author", "repo", "license", "features", "tags", "guest_access", "launch"),
		"upstream": extension("kind", "repo", "url"),
		"category": anything, "container_name": anything, "internal": anything,
		"bitcoin_integration": anything, "lightning_integration": anything,
	})})
)

// conform reports what has the wrong type, is missing, is repeated or is unknown.
func (v value) conform(s shape) {
	if !s.fits(v) {
		v.fail("This must be "+s.name+".", "Write it as "+s.name+". The node skips a manifest that it cannot parse.")
		return
	}
	seen := distinct{}
	for _, e := range v.entries() {
		seen.add(e.value, e.key)
		field, optional := s.fields[e.key]
		required, isRequired := s.fields[e.key+"!"]
		switch {
		case s.each != nil:
			e.conform(*s.each)
		case isRequired && e.present():
			e.conform(required)
		// A key with nothing after it reads as absent, unless it is a number's or a boolean's.
		case optional && (e.present() || field.name == boolean.name):
			e.conform(field)
		case !optional && !isRequired && s.fields != nil:
			e.unknown(s)
		}
	}
	for _, item := range v.items() {
		if s.each != nil {
			item.conform(*s.each)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(s.fields)) {
		if name, required := strings.CutSuffix(key, "!"); required && !v.get(name).present() {
			v.get(name).fail("This is required.", fmt.Sprintf("Add `%s:`, as %s.", name, s.fields[key].name))
		}
	}
}

func (e entry) unknown(s shape) {
	nearest, distance := "", min(len(e.key)/2, 2)+1
	for _, key := range slices.Sorted(maps.Keys(s.fields)) {
		key = strings.TrimSuffix(key, "!")
		if d := levenshtein.ComputeDistance(strings.ToLower(fmt.Sprintf("%.40s", e.key)), key); d < distance {
			nearest, distance = key, d
		}
	}
	if message := fmt.Sprintf("The node ignores the key %.80q.", e.key); nearest != "" {
		e.warn(message, "Did you mean "+nearest+"?")
	} else if !s.open {
		e.warn(message, "Remove it, or move it to where it belongs.")
	}
}
