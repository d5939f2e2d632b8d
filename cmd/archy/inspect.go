//go:build inspect

package main

import _ "archipelago-terminal/internal/display/inspect" // It tells the soak what each service holds on to.
