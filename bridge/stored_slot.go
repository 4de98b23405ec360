package bridge

import (
	"reflect"
	"unsafe"

	"github.com/molt/molt/ecs"
)

// A slot is one element, a pointer or an interface. Its entity keeps the view that it was added by.
type slot[E any] struct {
	plain  E // until it has an entity
	table  *table
	entity ecs.Entity

	view E `ecs:"-"`
}

func (at *slot[E]) spawn(t *table) {
	*at = slot[E]{table: t, entity: t.spawn(pointerIn(&at.plain)), view: at.plain}
}

func (at *slot[E]) doom() {
	if at.table != nil {
		at.table.doom(at.entity)
	}
}

func (at *slot[E]) element() E {
	if at.table == nil {
		return at.plain
	}
	if pointerIn(&at.view) == nil { // it has been restored
		at.view = reflect.New(at.table.binding.object).Interface().(E)
	}
	at.table.aim(pointerIn(&at.view), at.entity)
	return at.view
}

func wordsOf[E any](element *E) []unsafe.Pointer {
	return unsafe.Slice((*unsafe.Pointer)(unsafe.Pointer(element)), unsafe.Sizeof(*element)/unsafe.Sizeof(element))
}

// pointerIn returns a pointer, or the one in an interface. Either way it is the last word.
func pointerIn[E any](element *E) unsafe.Pointer {
	words := wordsOf(element)
	return words[len(words)-1]
}
