// Package system is the fixed list of what the owner service can do to the machine. Each operation checks its
// arguments, and goes to the node's backend or else to a system service that polkit lets archy-owner use.
package system

import (
	"context"
	"errors"
	"os/exec"
	"strings"
	"sync"
	"time"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/platform/node"
	"archipelago-terminal/internal/process/child"
)

// patience limits an operation. It is shorter than a client's timeout, so that the client hears why.
const patience = 28 * time.Second

// Request is one operation, for a caller who may have it.
type Request struct {
	Args []string
	// Node is set on a node. Session is nil until the owner has signed in to it.
	Node    bool
	Session *node.Session
	// Operator is the account that an SSH key is for.
	Operator string
	// Handover is the folder in which archy-system@.service finds the key.
	Handover string

	ctx context.Context
}

type operation struct {
	minArgs, maxArgs int
	perform          func(Request) (any, error)
}

var operations = map[string]operation{
	"hostname":        {1, 1, setHostname},
	"timezone":        {1, 1, setTimezone},
	"keyboard":        {1, 1, setKeyboard},
	"ssh on":          {0, 0, switchSSH("on")},
	"ssh off":         {0, 0, switchSSH("off")},
	"ssh add-key":     {1, 1, addKey},
	"logs":            {1, 1, serviceLogs},
	"reboot":          {0, 0, reboot},
	"shutdown":        {0, 0, shutDown},
	"wifi list":       {0, 0, listWiFi},
	"wifi join":       {1, 2, joinWiFi},
	"dns":             {1, 4, setDNS},
	"app list":        {0, 0, listApps},
	"app logs":        {1, 1, appLogs},
	"app start":       {1, 1, driveApp("start")},
	"app stop":        {1, 1, driveApp("stop")},
	"app restart":     {1, 1, driveApp("restart")},
	"update check":    {0, 0, checkUpdate},
	"update apply":    {0, 0, applyUpdate},
	"update rollback": {0, 0, rollBack},
}

// Perform carries out an operation, and returns what it answers with.
func Perform(name string, request Request) (any, error) {
	op, known := operations[name]
	if !known {
		return nil, wire.Errorf(wire.NotFound, "There is no system operation %q. "+
			"`archy system --help` lists them.", name)
	}
	if len(request.Args) < op.minArgs || len(request.Args) > op.maxArgs {
		return nil, wire.Errorf(wire.Invalid, "That is the wrong number of arguments. "+
			"See `archy system %s --help`.", name)
	}
	var cancel func()
	request.ctx, cancel = context.WithTimeout(context.Background(), patience)
	defer cancel()
	return op.perform(request)
}

func (r Request) rpc(method string, params map[string]any, result any) error {
	if r.Session == nil {
		return wire.Errorf(wire.SignIn, "The node needs the dashboard's password for that.")
	}
	return r.Session.Call(r.ctx, method, params, result)
}

// run runs one of the system services' own clients.
func (r Request) run(input string, argv ...string) (string, error) {
	cmd := child.Command(r.ctx, argv...)
	cmd.Stdin = strings.NewReader(input)
	cmd.Env = []string{"LC_ALL=C.UTF-8", "PATH=/usr/bin"}
	output, err := child.Output(cmd)
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return "", wire.Errorf(wire.Unavailable, "This machine has no %s, so it is configured some other way. "+
			"Use the System administration terminal.", argv[0])
	case err != nil && r.ctx.Err() != nil:
		return "", wire.Errorf(wire.Unavailable, "That took over %v, and may still finish. "+
			"Check the result before you try again.", patience)
	case err != nil:
		return "", wire.Errorf(wire.Failed, "That did not work (%v). "+
			"Try again, or use the System administration terminal.", err)
	}
	return output, nil
}

// asRoot runs one of the fixed changes that no system service offers narrowly enough.
func (r Request) asRoot(change string) error {
	oneAsRoot.Lock()
	defer oneAsRoot.Unlock()
	_, err := r.run("", "systemctl", "--no-ask-password", "start", "archy-system@"+change+".service")
	return err
}

var oneAsRoot sync.Mutex

// AsRoot is for a fixed change that no operation here makes.
func AsRoot(change string) error {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	return Request{ctx: ctx}.asRoot(change)
}

func changed(err error, message string) (any, error) { return wire.Changed{Message: message}, err }
