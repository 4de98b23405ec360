package scene

import (
	"slices"
	"strings"
)

// keySet maps known keys, in lower case and as they are usually spelt, to that spelling.
// A former key leads to its successor, or to droppedKey.
type keySet map[string]string

// droppedKey is what a key that is declared gone leads to.
const droppedKey = ""

func newKeySet(keys ...string) keySet {
	s := keySet{}
	for _, key := range keys {
		s.add(key)
	}
	return s
}

func (s keySet) add(key string) { s[strings.ToLower(key)], s[key] = key, key }

func (s keySet) find(written string) (key string, ok bool) {
	if key, ok = s[written]; !ok {
		key, ok = s[strings.ToLower(written)]
	}
	return key, ok
}

// match returns the usual spelling of the key that v holds.
func (s keySet) match(noun string, v *value) (string, error) {
	key, ok := s.find(v.node.Value)
	if !ok {
		return "", v.fail(unknown(noun, v.node.Value, s.present))
	}
	return key, nil
}

func (s keySet) present(yield func(string) bool) {
	for written, key := range s {
		if written == key && !yield(key) {
			return
		}
	}
}

// fold makes the keys that mean the same equal.
func (s keySet) fold(written string) string {
	if key, _ := s.find(written); key != droppedKey {
		return key
	}
	return strings.ToLower(written)
}

// each calls f for every entry of a mapping whose keys must be among known, but for those that are dropped.
func (v *value) each(noun string, known keySet, f func(key string, entry *value) error) error {
	return v.eachOrElse(known, f, func(e *value) error {
		_, err := known.match(noun, e.keyValue())
		return err
	})
}

func (v *value) eachOrElse(known keySet, f func(key string, entry *value) error, other func(entry *value) error) error {
	entries, err := v.entries(known.fold)
	for i := 0; err == nil && i < len(entries); i++ {
		switch key, ok := known.find(entries[i].key.Value); {
		case !ok:
			err = other(&entries[i])
		case key != droppedKey:
			err = f(key, &entries[i])
		}
	}
	return err
}

// exact is the fold for names that a file makes up, where case matters.
func exact(key string) string { return key }

// seenKeys finds a key that is given twice. Most mappings are too short to pay for a map.
type seenKeys struct {
	few   [8]seenKey
	count int
	many  map[string]*node
}

type seenKey struct {
	folded string
	node   *node
}

// add returns the first node of a key that it has had before, and otherwise nil.
func (s *seenKeys) add(folded string, key *node) *node {
	if i := slices.IndexFunc(s.few[:s.count], func(k seenKey) bool { return k.folded == folded }); i >= 0 {
		return s.few[i].node
	}
	switch {
	case s.count < len(s.few):
		s.few[s.count] = seenKey{folded, key}
		s.count++
	case s.many[folded] != nil:
		return s.many[folded]
	case s.many == nil:
		s.many = map[string]*node{folded: key}
	default:
		s.many[folded] = key
	}
	return nil
}
