// Package suggest finds the name that a user most likely meant.
package suggest

import (
	"strings"

	"github.com/agnivade/levenshtein"
)

// Nearest returns the known name that is nearest to name, whatever their letter
// case, or false if none is known. Of two that are as near, it takes the first.
func Nearest(name string, known []string) (nearest string, ok bool) {
	least := 0
	for _, other := range known {
		if distance := levenshtein.ComputeDistance(fold(name), fold(other)); !ok || distance < least {
			nearest, least, ok = other, distance, true
		}
	}
	return nearest, ok
}

// Hint returns "; did you mean X?" for the [Nearest] name, or "" if none is known.
func Hint(name string, known []string) string {
	if nearest, ok := Nearest(name, known); ok {
		return "; did you mean " + nearest + "?"
	}
	return ""
}

// fold also shortens a name, since comparing two takes the product of their lengths.
func fold(name string) string {
	const longest = 128
	return strings.ToLower(name[:min(len(name), longest)])
}
