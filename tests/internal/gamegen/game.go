package gamegen

import (
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Game is the recipe of one game.
type Game struct {
	// Seed is the seed that the game was drawn from.
	Seed uint64

	frame       []piece // the game does not compile without these
	extras      []piece // it compiles without any of these
	twoPackages bool    // the loop stands in another package than the type
	direct      bool    // it reaches the mobs through their container, and makes no second slice of them
}

// New draws a game. The same seed always gives the same game.
func New(seed uint64) Game {
	b := newBuilder(seed)
	game := b.frame()
	game.extras = append(b.takeTwists(), b.take(removals))
	for range 1 + b.rand.IntN(5) {
		game.extras = append(game.extras, b.statement())
	}
	b.rand.Shuffle(len(game.extras), func(i, j int) { game.extras[i], game.extras[j] = game.extras[j], game.extras[i] })
	return game
}

// Direct draws a game that has a chance of the full stage: its container is one that a query can
// stand for, and is not copied in order to draw.
func Direct(seed uint64) Game {
	for n := uint64(0); ; n++ {
		if game := New(seed + n<<32); game.MakeDirect() {
			return game
		}
	}
}

// MakeDirect turns the game into one that [Direct] could draw, and reports whether it can be.
func (g *Game) MakeDirect() bool {
	g.direct = slices.ContainsFunc(g.frame, func(p piece) bool { return slices.Contains(p.Gives, "direct") })
	return g.direct
}

// EachTwist returns a game for every twist whose name matches. The rest of it is as plain as the twist
// allows, so that nothing else keeps the port from lifting.
func EachTwist(seed uint64, names *regexp.Regexp) []Game {
	var games []Game
	for _, twist := range twists {
		if !names.MatchString(twist.name) {
			continue
		}
		b := newBuilder(seed)
		b.plain = true
		game := b.frame()
		for !twist.fits(b.given) {
			game = b.frame()
		}
		step := piece{Slots: map[string]string{"body": "m.$x += m.$vx\nm.$y += m.$vy\nm.Age++"}}
		game.extras = []piece{step, b.fill(twist), b.take(removals)}
		games, seed = append(games, game), seed+1
	}
	return games
}

// String names the game's seed and pieces.
func (g Game) String() string {
	words := []string{"seed " + strconv.FormatUint(g.Seed, 10) + ":"}
	for _, p := range g.pieces() {
		if p.name != "" {
			words = append(words, p.name)
		}
	}
	return strings.Join(words, " ")
}

// Smaller returns the games that lack one statement or twist of this one.
func (g Game) Smaller() []Game {
	games := make([]Game, len(g.extras))
	for i := range games {
		games[i] = g
		games[i].extras = slices.Delete(slices.Clone(g.extras), i, i+1)
	}
	return games
}

func (g Game) pieces() []piece { return slices.Concat(g.frame, g.extras) }

type builder struct {
	seed   uint64
	rand   *rand.Rand
	plain  bool     // favour the commonest pieces far more
	floats []string // the names of the type's float fields
	given  []string
	serial int
}

func newBuilder(seed uint64) *builder {
	return &builder{seed: seed, rand: rand.New(rand.NewPCG(seed, 0))}
}

// frame starts a game.
func (b *builder) frame() Game {
	game := Game{Seed: b.seed, twoPackages: b.rand.IntN(5) == 0}
	b.floats, b.given = []string{"x", "y", "vx", "vy"}, nil
	if !game.twoPackages {
		b.given = []string{"onepackage"}
	}
	if game.twoPackages || b.rand.IntN(3) == 0 {
		b.floats = []string{"X", "Y", "VX", "VY"}
	}
	names := piece{Slots: map[string]string{"x": b.floats[0], "y": b.floats[1], "vx": b.floats[2], "vy": b.floats[3]}}
	game.frame = []piece{names, b.take(shapes), b.take(containers), b.take(loops), b.take(calls)}
	return game
}

func (b *builder) statement() piece {
	return b.fill(piece{Slots: map[string]string{"body": "$statement"}})
}

func (b *builder) take(from []piece) piece {
	p := draw(b.rand, from, b.given, b.plain)
	b.given = append(b.given, p.Gives...)
	return b.fill(p)
}

// takeTwists mostly takes one or two, since each twist that blocks lifting hides the others.
func (b *builder) takeTwists() []piece {
	var taken []piece
	for range []int{0, 1, 1, 1, 1, 2, 2, 3}[b.rand.IntN(8)] {
		twist := b.take(twists)
		if twist.Alone {
			return []piece{twist}
		}
		if !slices.ContainsFunc(taken, func(p piece) bool { return p.name == twist.name }) {
			taken = append(taken, twist)
		}
	}
	return taken
}

// fill expands the grammar in a piece. Within it, $a, $b and $c are three different float fields, $f is
// any of them, and $id is a number that no other piece has.
func (b *builder) fill(p piece) piece {
	b.serial++
	order := b.rand.Perm(len(b.floats))
	fixed := map[string]string{
		"a": b.floats[order[0]], "b": b.floats[order[1]], "c": b.floats[order[2]],
	}
	var expand func(name string) string
	expand = func(name string) string {
		switch choices := grammar[name]; {
		case fixed[name] != "":
			return fixed[name]
		case name == "id":
			return strconv.Itoa(b.serial)
		case name == "f":
			return b.floats[b.rand.IntN(len(b.floats))]
		case name == "statement":
			b.serial++
			fallthrough
		case choices != nil:
			return os.Expand(choices[b.rand.IntN(len(choices))], expand)
		}
		return "${" + name + "}"
	}
	slots := make(map[string]string, len(p.Slots))
	for _, slot := range sortedKeys(p.Slots) {
		slots[slot] = os.Expand(p.Slots[slot], expand)
	}
	p.Slots = slots
	return p
}
