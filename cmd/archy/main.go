// Archy is Archipelago Terminal's command line, and the program that runs its services.
package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"archipelago-terminal/agents"
	"archipelago-terminal/api/client"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/api/words"
	"archipelago-terminal/cmd/archy/hidetmux"
)

// The exit codes, beside 0.
const (
	exitFailed   = 1
	exitUsage    = 2
	exitNotFound = 3
	exitConflict = 4
)

// app is what every command shares.
type app struct {
	client *client.Client
	owner  *client.Owner
	json   bool
}

func main() {
	hidetmux.Restore()
	a := &app{client: client.New(client.Options{}), owner: client.NewOwner(client.Options{})}
	if name := filepath.Base(os.Args[0]); agents.IsBuiltIn(name) {
		fail(a.launch(wire.Launch{Agent: name}, os.Args[1:]))
	}
	root := group("archy", "Persistent terminal sessions on this machine")
	root.AddCommand(a.sessionCommand(), a.helperCommand(), a.ownerCommand())
	root.AddCommand(a.auditCommand(), a.configCommand(), a.debugCommand())
	root.AddCommand(a.kioskCommand(), a.welcomeCommand(), manualCommand(), a.commandsCommand())
	root.AddCommand(a.setupCommand(), a.devCommand(), a.payloadCommand(), a.systemCommand(), a.doctorCommand())
	root.AddCommand(a.agentCommand(), a.usageCommand(), a.accountCommand(), a.priceCommand(), a.runCommand())
	root.AddCommand(a.paneCommands()...)
	root.AddCommand(standInCommand())
	root.AddCommand(a.appCommand(), a.skillsCommand(), a.contributeCommand(), a.webCommand())
	root.AddCommand(a.backupCommand(), a.diskCommand(), a.diagnoseCommand(), a.notifyCommand())
	root.AddCommand(a.fileCommand(), a.keyCommand())
	root.InitDefaultCompletionCmd()
	describeWhenAsked(root)
	root.Long = root.Short + ".\n\n" +
		"New here? `archy setup` prepares the machine, `archy session new` starts a\n" +
		"session, and `archy session resume` opens it."
	root.SilenceErrors, root.SilenceUsage = true, true
	root.PersistentFlags().BoolVar(&a.json, "json", false, "print JSON")
	root.Version = words.Version()
	// Whatever fails before a command begins is a mistake in how it was called.
	began := false
	root.PersistentPreRun = func(*cobra.Command, []string) { began = true }
	cmd, err := root.ExecuteC()
	if err == nil {
		return
	}
	if !began {
		err = wire.Errorf(wire.Invalid, "%v\nSee `%s --help`.", err, cmd.CommandPath())
	}
	fail(err)
}

func fail(err error) {
	fmt.Fprintln(os.Stderr, "archy:", err)
	os.Exit(exitCode(err))
}

func exitCode(err error) int {
	switch wire.KindOf(err) {
	case wire.Invalid:
		return exitUsage
	case wire.NotFound:
		return exitNotFound
	case wire.Conflict, wire.InUse, wire.Busy, wire.Limit, wire.WorkspaceMissing:
		return exitConflict
	}
	return exitFailed
}

// group returns a command that only holds others. Alone it prints its help; an unknown one is bad usage.
// One that does something itself has no summary here, since the catalog gives it.
func group(name, summary string, commands ...*cobra.Command) *cobra.Command {
	cmd := &cobra.Command{
		Use: name, Short: summary, Args: noSubcommand, SuggestionsMinimumDistance: 2,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(commands...)
	return cmd
}

func noSubcommand(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	message := fmt.Sprintf("%q is not a command of %s.", args[0], cmd.CommandPath())
	if similar := cmd.SuggestionsFor(args[0]); len(similar) > 0 {
		message += " Did you mean " + strings.Join(similar, " or ") + "?"
	}
	return errors.New(message)
}
