package user

import "os"

// Current gives the scratch home, which the user database does not know.
func Current() (*User, error) {
	u, err := real_Current()
	if err == nil {
		u.HomeDir, err = os.UserHomeDir()
	}
	return u, err
}
