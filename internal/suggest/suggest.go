// Package suggest finds the name that a user most likely meant.
package suggest

import (
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Hint returns "; did you mean X?" for the known name nearest to name, or "" if none is known.
func Hint(name string, known []string) string {
	if len(known) == 0 {
		return ""
	}
	distance := func(other string) int {
		return levenshtein.ComputeDistance(strings.ToLower(name), strings.ToLower(other))
	}
	return "; did you mean " + slices.MinFunc(known, func(a, b string) int { return distance(a) - distance(b) }) + "?"
}
