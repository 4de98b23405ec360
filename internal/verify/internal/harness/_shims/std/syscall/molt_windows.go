package syscall

func Socket(domain, typ, proto int) (Handle, error) {
	MoltSocket(false)
	return InvalidHandle, EPERM
}

func Exec(string, []string, []string) error { return EWINDOWS }
