// Package gamegen makes small random games, to check that a port prints what its original does.
//
// A game is a skeleton whose slots are filled by pieces: the shape of a type, its container, a loop, a
// way of calling, some plain statements and a few twists. The pieces are data, in the pieces folder.
package gamegen

import (
	"embed"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

//go:embed pieces
var files embed.FS

var (
	grammar    = decode[map[string][]string]("grammar")
	shapes     = readPieces("shapes")
	containers = readPieces("containers")
	removals   = readPieces("removals")
	loops      = readPieces("loops")
	calls      = readPieces("calls")
	twists     = readPieces("aliasing", "copies", "order", "language", "hiding", "owning", "trees")
)

// A piece is source text for some of the skeleton's slots.
type piece struct {
	name string
	// Needs lists what earlier pieces must give or, after a "!", must not.
	Needs []string
	Gives []string
	// Weight is how often the piece is drawn; 0 means 1.
	Weight int
	// Alone marks a twist that other twists would break, such as one that prints every field.
	Alone bool
	Slots map[string]string `yaml:",inline"`
}

func (p piece) fits(given []string) bool {
	return !slices.ContainsFunc(p.Needs, func(need string) bool {
		tag, forbidden := strings.CutPrefix(need, "!")
		return slices.Contains(given, tag) == forbidden
	})
}

// draw picks one of the pieces that fit, by weight, or by its cube if plain is set.
func draw(r *rand.Rand, from []piece, given []string, plain bool) piece {
	var tickets []int
	for i, p := range from {
		weight := max(p.Weight, 1)
		if plain {
			weight *= weight * weight
		}
		if p.fits(given) {
			tickets = append(tickets, slices.Repeat([]int{i}, weight)...)
		}
	}
	return from[tickets[r.IntN(len(tickets))]]
}

func readPieces(names ...string) []piece {
	var pieces []piece
	for _, file := range names {
		byName := decode[map[string]piece](file)
		for _, name := range slices.Sorted(maps.Keys(byName)) {
			p := byName[name]
			p.name = name
			pieces = append(pieces, p)
		}
	}
	return pieces
}

func decode[T any](name string) T {
	var value T
	if err := yaml.Unmarshal(read(name+".yaml"), &value); err != nil {
		panic("gamegen: " + name + ".yaml: " + err.Error())
	}
	return value
}

func read(name string) []byte {
	text, err := files.ReadFile("pieces/" + name)
	if err != nil {
		panic("gamegen: " + err.Error())
	}
	return text
}
