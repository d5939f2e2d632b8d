// Package accounts names a node's Unix accounts, and says which of them may use each service.
package accounts

import (
	"os"
	"os/user"
	"regexp"
	"slices"
	"strconv"

	"archipelago-terminal/internal/files/paths"
)

// The accounts and the group that the package creates.
const (
	Sessions  = "archy"           // Runs the helper and every session.
	Owner     = "archy-owner"     // Runs X, the window and the owner service.
	Operators = "archy-operators" // The people who may use both services from a login.
)

// BusPolicy is the package's file that lets the services onto the system bus.
const BusPolicy = "/usr/share/dbus-1/system.d/org.archipelago.Terminal1.conf"

// SystemBus is where the shared services are. The environment has no say in it.
const SystemBus = "unix:path=/run/dbus/system_bus_socket"

// Shared reports whether this process belongs on the system bus: the package is installed and ARCHY_HOME is unset.
func Shared() bool {
	if os.Getenv(paths.HomeVariable) != "" {
		return false
	}
	_, err := os.Stat(BusPolicy)
	return err == nil
}

// MayUseHelper reports whether uid may use the shared helper.
func MayUseHelper(uid int) bool { return Is(uid, Sessions) || MayUseOwner(uid) }

// MayUseOwner reports whether uid may use the shared owner service.
func MayUseOwner(uid int) bool { return Is(uid, Owner) || IsAdministrator(uid) }

// IsAdministrator reports whether uid is root or an operator. The two
// service accounts never are, whatever group they have been put in.
func IsAdministrator(uid int) bool {
	if uid == 0 {
		return true
	}
	account, err := user.LookupId(strconv.Itoa(uid))
	if err != nil || account.Username == Sessions || account.Username == Owner {
		return false
	}
	operators, err := user.LookupGroup(Operators)
	if err != nil {
		return false
	}
	groups, _ := account.GroupIds()
	return slices.Contains(groups, operators.Gid)
}

// Is reports whether uid is the account called name.
func Is(uid int, name string) bool {
	account, err := user.Lookup(name)
	return err == nil && account.Uid == strconv.Itoa(uid)
}

// Login returns the account that owners log in as: the first operator, which
// may be nobody, or where the package is not in use the caller's own.
func Login() string {
	if !Shared() {
		if account, err := user.Current(); err == nil {
			return account.Username
		}
		return ""
	}
	groups, _ := os.ReadFile("/etc/group") // Go cannot list a group's members.
	if first := regexp.MustCompile(`(?m)^` + Operators + `:[^:]*:[^:]*:([^,\n]*)`).FindSubmatch(groups); first != nil {
		return string(first[1])
	}
	return ""
}
