// Package naming proposes names for components and systems from the words that games use for their fields. It
// decides only how a port reads, and never whether it is right.
package naming

import (
	"go/types"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/molt/molt/internal/edit"
	"github.com/molt/molt/internal/load"
	"github.com/molt/molt/internal/syntax"
)

// The families that most games have.
const (
	Position     = "Position"
	Velocity     = "Velocity"
	Acceleration = "Acceleration"
)

// vectors gives the family of a vector's name, or of what is left of a coordinate's without its axis.
var vectors = map[string][]string{
	Position:     {"", "p", "pos", "position", "loc", "location", "point", "center", "centre", "coord", "coords"},
	Velocity:     {"v", "d", "vel", "velocity", "speed", "spd", "delta", "movement"},
	Acceleration: {"a", "acc", "accel", "acceleration"},
}

var coordinate = regexp.MustCompile(`^(?:(?:(.*[a-z0-9])_?)?[XYZ]|(?:([a-zA-Z]|[a-zA-Z]+_|[pP]os|[vV]el|[aA]cc|from|to|old|new|prev|last|next|start|end|dest|target|home|dir|speed|offset|scale|center))?[xyz]|([A-Z])[XYZ]|[xyzXYZ]_?([A-Z].+|pos|vel|speed)|[xyz]_(.+))$`)

// Family returns the name of the vector that a field is, or is a coordinate of. An embedded struct is a family of
// its own. Any other field has none.
func Family(field *types.Var) string {
	if field.Embedded() || IsTransform(field) {
		return field.Name()
	}
	stem := field.Name()
	basic, _ := field.Type().Underlying().(*types.Basic)
	parts := coordinate.FindStringSubmatch(stem)
	switch isNumber := basic != nil && basic.Info()&types.IsNumeric != 0; {
	case isNumber && basic.Info()&types.IsComplex != 0:
	case isNumber && parts != nil:
		stem = strings.Trim(strings.Join(parts[1:], ""), "_")
	case isNumber && slices.Contains([]string{"w", "h", "width", "height"}, strings.ToLower(stem)):
		return ""
	case basic != nil || !syntax.IsPlain(syntax.Deref(field.Type())) || !syntax.Is[*types.Struct](syntax.Deref(field.Type())) && !syntax.Is[*types.Array](field.Type()):
		return ""
	}
	for family, stems := range vectors {
		if slices.Contains(stems, strings.ToLower(stem)) {
			return family
		}
	}
	if basic == nil || parts == nil || len(stem) < 2 {
		return ""
	}
	return Title(stem)
}

// IsTransform reports whether a field is the Transform of a GameObject.
func IsTransform(field *types.Var) bool {
	return field.Name() == "Transform" && syntax.PathOf(field) == load.GameObject
}

// bodies are the words for a field whose X and Y are its object's own.
var bodies = []string{"body", "box", "hitbox", "rect", "bounds", "shape", "circle", "obj", "object", "entity", "transform"}

// IsWrapper reports whether a field only groups others, so that the inner one says more. That may be nil.
func IsWrapper(field, inner *types.Var) bool {
	_, isVector := vectors[Family(field)]
	holdsVector := inner != nil && vectors[Family(inner)] != nil && (!syntax.Is[*types.Basic](inner.Type()) || slices.Contains(bodies, LastWord(field.Name())))
	return !isVector && (field.Embedded() || IsTransform(field) || holdsVector)
}

// Akin reports whether two fields are coordinates of one vector.
func Akin(a, b *types.Var) bool { return Family(a) != "" && Family(a) == Family(b) }

// Places reports whether a field says where its object is.
func Places(field *types.Var) bool {
	return Family(field) == Position || field.Embedded() && syntax.Struct(field.Type()) != nil && !syntax.Is[*types.Pointer](field.Type()) &&
		slices.ContainsFunc(syntax.Fields(field.Type()), Places)
}

// Moves reports whether a field is a position, a velocity or an acceleration.
func Moves(field *types.Var) bool { return Places(field) || vectors[Family(field)] != nil }

// Title returns a name in the form of an exported type's: spawn_time gives SpawnTime.
func Title(name string) string {
	var title string
	for word := range strings.SplitSeq(name, "_") {
		if word == "id" {
			title += "ID"
		} else if word != "" {
			title += edit.Exported(word)
		}
	}
	if title == "" {
		return "Value"
	}
	return title
}

// topics gives the name of a component by a word in one of its fields.
var topics = []struct {
	name  string
	words []string
}{
	{"Spin", []string{"spin", "angle", "rotation", "rot", "turn", "theta"}},
	{"Life", []string{"life", "lifetime", "lifespan", "ttl", "age"}},
	{"Health", []string{"health", "hp"}},
	{"Cooldown", []string{"cooldown", "reload"}},
	{"Animation", []string{"anim", "animation", "frame", "frames"}},
	{"Timer", []string{"timer", "ticks", "tick", "counter", "elapsed", "time", "duration", "delay"}},
	{"Size", []string{"width", "height", "w", "h"}},
	{"Sprite", []string{"sprite", "image", "img", "pic", "texture", "texture2d"}},
	{"Look", []string{"color", "colour", "clr", "hue", "tint", "alpha"}},
	{"Direction", []string{"dir", "direction", "heading", "facing"}},
	{"Speed", []string{"speed"}},
	{"Status", []string{"alive", "active", "dead", "done", "destroyed", "visible", "remove", "removed", "expired"}},
}

// LastWord returns the last word of a name, in lower case.
func LastWord(name string) string {
	all := words(Title(name))
	return all[len(all)-1]
}

func words(name string) []string {
	var spaced strings.Builder
	for i, r := range name {
		if unicode.IsUpper(r) && i > 0 && unicode.IsLower(rune(name[i-1])) || r == '_' {
			spaced.WriteByte(' ')
		}
		if r != '_' {
			spaced.WriteRune(unicode.ToLower(r))
		}
	}
	return strings.Fields(spaced.String())
}

// Topic returns what a field is about, by its name or else its type's, or "".
func Topic(field *types.Var) string {
	names := []string{field.Name()}
	if named, ok := syntax.Deref(field.Type()).(*types.Named); ok {
		names = append(names, named.Obj().Name())
	}
	for _, name := range names {
		for _, topic := range topics {
			if slices.ContainsFunc(words(name), func(word string) bool { return slices.Contains(topic.words, word) }) {
				return topic.name
			}
		}
	}
	return ""
}

var synonyms = map[string][]string{
	Position: {"Location", "Placement"}, Velocity: {"Motion", "Movement"}, Acceleration: {"Force"},
	"Spin": {"Orientation"}, "Life": {"Lifespan"}, "Health": {"Vitality"}, "Timer": {"Clock"}, "Size": {"Extent"}, "Sprite": {"Appearance"},
}

// Component returns names for a component, best first. Its leading field is the one that matters most. Object is "" if
// the types that have it have no word in common.
func Component(object string, leading *types.Var, fields []*types.Var) []string {
	name, topic := Family(leading), Topic(leading)
	if slices.ContainsFunc(fields, func(field *types.Var) bool { return Family(field) != name }) || name == "" && (len(fields) > 1 || len(leading.Name()) < 4) {
		name = topic
	}
	if name == "" {
		name = Title(leading.Name())
	}
	if strings.HasPrefix(name, object) { // not EnemyEnemyUp
		object = ""
	}
	names := slices.Concat([]string{name}, synonyms[name], []string{topic, object + name, name + "Component", object + name + "Component"})
	return slices.DeleteFunc(names, func(name string) bool { return len(name) < 3 })
}

// Common returns the name of a type or, for several, the first word that all their names have. That may be "".
func Common(all []*types.Named) string {
	if len(all) == 1 {
		return Title(all[0].Obj().Name())
	}
	for _, word := range words(all[0].Obj().Name()) {
		if !slices.ContainsFunc(all, func(t *types.Named) bool { return !slices.Contains(words(t.Obj().Name()), word) }) {
			return Title(word)
		}
	}
	return ""
}

// Mixed returns names for a component whose fields have nothing in common.
func Mixed(object string, fields []*types.Var) []string {
	names := []string{object + "Stats", object + "Traits", object + "Details"}
	if slices.ContainsFunc(fields, func(field *types.Var) bool { return !syntax.Is[*types.Basic](field.Type()) }) {
		return names[1:]
	}
	return names
}
