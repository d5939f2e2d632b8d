package helper

import (
	"encoding/xml"
	"errors"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/godbus/dbus/v5"
	"github.com/godbus/dbus/v5/introspect"
	"github.com/google/go-cmp/cmp"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/test/testrig"
)

func signatures(methods []introspect.Method) map[string][]string {
	found := make(map[string][]string)
	for _, method := range methods {
		found[method.Name] = []string{}
		for _, arg := range method.Args {
			found[method.Name] = append(found[method.Name], arg.Direction+" "+arg.Type)
		}
	}
	return found
}

func TestIntrospectionAndTheManualListTheRealMethods(t *testing.T) {
	t.Parallel()
	var text string
	var node introspect.Node
	check(t, rawHelper(t).Call("org.freedesktop.DBus.Introspectable.Introspect", 0).Store(&text))
	check(t, xml.Unmarshal([]byte(text), &node))
	described := node.Interfaces[0]
	same(t, []string{described.Name, described.Signals[0].Name}, []string{wire.Interface, wire.ChangedSignal})
	same(t, signatures(described.Methods), signatures(introspect.Methods(new(service))))
	same(t, len(described.Methods), reflect.TypeFor[*service]().NumMethod())

	manual, err := os.ReadFile(testrig.Root() + "/docs/dbus.md")
	check(t, err)
	for _, method := range described.Methods {
		if !strings.Contains(string(manual), "`"+method.Name+"(") {
			t.Errorf("docs/dbus.md does not describe %s", method.Name)
		}
	}
}

func TestErrorsAreTypedOnTheBus(t *testing.T) {
	t.Parallel()
	helper := rawHelper(t)
	file, err := os.Open(os.DevNull)
	check(t, err)
	defer file.Close()
	for _, call := range []struct {
		method string
		args   []any
		want   wire.Kind
	}{
		{"Get", []any{"nope"}, wire.NotFound},
		{"Create", []any{"{"}, wire.Invalid},
		{"Create", []any{`{"dir": "relative"}`}, wire.Invalid},
		{"Outcome", []any{""}, wire.Invalid},
		{"Attach", []any{"nope", "{}", dbus.UnixFD(file.Fd())}, wire.Invalid},
		{"History", []any{"nope", "", dbus.UnixFD(file.Fd())}, wire.Invalid},
	} {
		var failure dbus.Error
		err := helper.Call(wire.Interface+"."+call.method, 0, call.args...).Err
		if !errors.As(err, &failure) || failure.Name != wire.ErrorPrefix+string(call.want) {
			t.Errorf("%s%v: got %s (%v), want %s", call.method, call.args, failure.Name, err, call.want)
		}
	}
}

// rawHelper reaches a new home's helper as any D-Bus program would.
func rawHelper(t *testing.T) dbus.BusObject {
	status, err := testrig.NewHome(t).Client().Status(t.Context())
	check(t, err)
	conn, err := dbus.Connect(status.BusAddress, dbus.WithContext(t.Context()))
	check(t, err)
	return conn.Object(wire.BusName, wire.ObjectPath)
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func same(t *testing.T, got, want any) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
