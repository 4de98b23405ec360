package workspace

import (
	"maps"
	"path"
	"slices"
	"strings"
)

// This file decides which of the library's files a game gets. It goes by names alone, so that it works for every
// platform at once, and for a game that does not compile. It may copy too much, but never too little.

// A family is the files of a folder whose names begin with the same word, such as list.go and list_views.go.
// They are copied together, so a method that only reflection or fmt calls belongs in its type's family.
type family struct{ dir, word string }

func familyOf(file string) family {
	word, _, _ := strings.Cut(strings.TrimSuffix(path.Base(file), path.Ext(file)), "_")
	return family{path.Dir(file), word}
}

// isOnDemand reports whether a family is left out until some code names it. Any other comes with its package,
// so that a new system or query needs no new copy.
func (f family) isOnDemand() bool {
	return f == family{"ecs", "snapshot"} || f.word != "doc" && (f.dir == "bridge" || within(f.dir, "internal"))
}

// neededFiles returns the files of the library that the game's code reaches.
func neededFiles(game, library snapshot) snapshot {
	waiting := map[family]*symbols{}
	for name, src := range library {
		if f := familyOf(name); path.Ext(name) == ".go" {
			if waiting[f] == nil {
				waiting[f] = newSymbols()
			}
			waiting[f].read(name, src)
		}
	}
	reached := symbolsOfGame(game)
	for more := true; more; {
		more = false
		for f, s := range waiting {
			if reached.used[symbol{dir: f.dir}] && (!f.isOnDemand() || reached.need(s)) {
				maps.Copy(reached.declared, s.declared)
				maps.Copy(reached.used, s.used)
				delete(waiting, f)
				more = true
			}
		}
	}
	needed, packages := maps.Clone(library), packagesIn(library)
	maps.DeleteFunc(needed, func(name string, _ []byte) bool {
		return path.Dir(name) != "." && (waiting[familyOf(name)] != nil || !reached.used[symbol{dir: packageOf(name, packages)}])
	})
	return needed
}

// need reports whether s uses a name that other declares, or a method that other adds to one of s's types.
func (s *symbols) need(other *symbols) bool {
	for name := range other.declared {
		if s.used[name] {
			return true
		}
	}
	for name, receivers := range other.receivers {
		if s.used[name] && slices.ContainsFunc(receivers, func(t symbol) bool { return s.declared[t] }) {
			return true
		}
	}
	return false
}

func symbolsOf(library snapshot) *symbols {
	s := newSymbols()
	for name, src := range library {
		if path.Ext(name) == ".go" {
			s.read(name, src)
		}
	}
	return s
}

func symbolsOfGame(game snapshot) *symbols {
	s := newSymbols()
	for name, src := range game {
		isLibrary := within(name, libraryDir) || within(name, vendoredLibrary)
		isOwn := !within(name, "vendor") && !within(name, path.Dir(libraryDir))
		if path.Ext(name) == ".go" && !isLibrary && (isOwn || importsLibrary(name, src)) {
			s.read(path.Join("/", name), src) // so that none of its folders is taken for the library's
		}
	}
	return s
}

func importsLibrary(name string, src []byte) bool {
	return slices.ContainsFunc(importsOf(name, src), func(spec importSpec) bool { return within(spec.path, libraryModule) })
}
