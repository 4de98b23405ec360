package syscall

var (
	// MoltProgram is told of each process that is refused.
	MoltProgram = func() {}
	// MoltSocket reports whether a socket may be opened.
	MoltSocket = func(local bool) bool { return false }
)

func StartProcess(string, []string, *ProcAttr) (pid int, handle uintptr, err error) {
	MoltProgram()
	return 0, 0, EPERM
}
