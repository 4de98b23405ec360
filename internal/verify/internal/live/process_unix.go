//go:build unix

package live

import (
	"os"
	"os/exec"
	"syscall"
)

// inherit hands two files to the command, and returns their descriptors there.
func inherit(cmd *exec.Cmd, a, b *os.File) (string, error) {
	cmd.ExtraFiles = []*os.File{a, b}
	// In a group of its own, the game leaves Ctrl-C to molt, which then ends it.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	return "3 4", nil
}

// askForStacks makes a Go program print its goroutines and end.
func askForStacks(p *os.Process) { _ = p.Signal(syscall.SIGQUIT) }
