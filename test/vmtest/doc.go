// Package vmtest installs the Debian package on a node under QEMU, and tests what needs a whole
// machine: boots, power cuts, accounts, consoles and touches. `make vmtest` runs it; the build tag is vm.
package vmtest
