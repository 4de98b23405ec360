package live

import (
	"fmt"
	"os"
	"os/exec"
	"syscall"
)

// inherit hands two files to the command, and returns their handles there.
func inherit(cmd *exec.Cmd, a, b *os.File) (string, error) {
	handles := []syscall.Handle{syscall.Handle(a.Fd()), syscall.Handle(b.Fd())}
	for _, handle := range handles {
		if err := syscall.SetHandleInformation(handle, syscall.HANDLE_FLAG_INHERIT, syscall.HANDLE_FLAG_INHERIT); err != nil {
			return "", err
		}
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{AdditionalInheritedHandles: handles}
	return fmt.Sprint(uintptr(handles[0]), uintptr(handles[1])), nil
}

// askForStacks can only end the program, since Windows has no signal for that.
func askForStacks(p *os.Process) { _ = p.Kill() }
