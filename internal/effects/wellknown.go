package effects

import "go/types"

// IsWellKnown reports whether packages such as fmt, io and encoding/json look for the method on any value.
func IsWellKnown(method *types.Func) bool { return wellKnownMethod.MatchString(method.Name()) }
