package inspector

import (
	"errors"
	"fmt"
	"image"
	"math"
	"reflect"
	"strconv"
	"strings"
	"time"

	"github.com/molt/molt/bridge/inspector/internal/grid"
)

// A part is a struct in a list of fields.
type part struct {
	title grid.Line
	// value is a pointer if the fields may be edited.
	value reflect.Value
	owner func(field) owner
	// store puts an edited copy back.
	store func()
}

// An owner is the side on which to write a field.
type owner struct {
	grid.Span
	// elsewhere says that the field is a copy, so an edit here would be lost.
	elsewhere bool
}

// An editor is the number that the user is typing.
type editor struct {
	box     grid.TextBox
	list    *grid.List
	row     int
	warning string
}

// copyPart returns the part for a copy of a component or a resource.
func copyPart(value any, store func(any)) part {
	copied := reflect.New(reflect.TypeOf(value))
	copied.Elem().Set(reflect.ValueOf(value))
	return part{
		title: grid.Line{grid.Entity.Of(typeName(reflect.TypeOf(value)))}, value: copied,
		store: func() { store(copied.Elem().Interface()) },
	}
}

// A fieldRow is one field of a part, or with no field the part's title.
type fieldRow struct {
	*part
	field *field
}

// showParts lists the fields of some parts. A click on a number pauses the game and edits the number.
func (p *panel) showParts(list *grid.List, area image.Rectangle, heading grid.Line, parts []part) {
	var rows []fieldRow
	for i := range parts {
		rows = append(rows, fieldRow{part: &parts[i]})
		for _, f := range fieldsOf(parts[i].value) {
			rows = append(rows, fieldRow{&parts[i], &f})
		}
	}
	e := &p.editor
	if e.list == list && e.box.Focused() && e.row < len(rows) {
		e.finish(p.grid.Input, rows[e.row])
	}
	picked := list.Show(&p.grid, area, grid.Rows{Title: heading, Len: len(rows), Selected: grid.None, Line: func(row int) grid.Line {
		line := rows[row].line(area.Dx())
		if e.list != list || e.row != row || len(line) < 2 {
			return line
		}
		if e.box.Focused() {
			line[1] = e.box.Span("", area.Dx()/3+1)
		}
		if e.warning != "" {
			line = append(line[:2], grid.Warning.Of(e.warning))
		}
		return line
	}})
	if picked == grid.None || !p.grid.Input.Clicked || rows[picked].field == nil {
		return
	}
	*e = editor{list: list, row: picked}
	if err := rows[picked].editable(); err != nil {
		e.warning = err.Error()
	} else {
		p.pause()
		e.box.Focus(exactly(rows[picked].field.place))
	}
}

func (r fieldRow) line(width int) grid.Line {
	if r.field == nil {
		return r.title
	}
	name := grid.Dim.Column(" "+r.field.path, width/4)
	if r.owner == nil {
		return grid.Line{name, grid.Plain.Of(r.field.value)}
	}
	return grid.Line{name, grid.Plain.Column(r.field.value, width/3), r.owner(*r.field).Span}
}

func (r fieldRow) editable() error {
	switch {
	case r.field == nil || !isNumber(r.field.place.Type()) && r.field.place.Kind() != reflect.Bool:
		return errors.New("not a number")
	case r.value.Kind() != reflect.Pointer || r.field.private:
		return errors.New("read only")
	case r.owner != nil && r.owner(*r.field).elsewhere:
		return fmt.Errorf("edit it in: %s", r.owner(*r.field).Text)
	}
	return nil
}

// finish takes the keys, and stores the number at Enter.
func (e *editor) finish(in grid.Input, row fieldRow) {
	if e.box.Type(in); !in.Enter {
		return
	}
	err := row.editable()
	if err == nil {
		err = set(row.field.place, strings.TrimSpace(e.box.Text))
	}
	if err != nil {
		e.warning = err.Error()
		return
	}
	if row.store != nil {
		row.store()
	}
	*e = editor{}
}

var durationType = reflect.TypeFor[time.Duration]()

// exactly spells a number so that set gives it back.
func exactly(v reflect.Value) string {
	if v.CanFloat() {
		return strconv.FormatFloat(v.Float(), 'g', -1, v.Type().Bits())
	}
	return describe(v, 0)
}

// set writes to an addressable number or bool, even an unexported one.
func set(place reflect.Value, text string) error {
	var value any
	var err error
	switch t := place.Type(); {
	case t == durationType:
		value, err = time.ParseDuration(text)
	case place.CanInt():
		value, err = strconv.ParseInt(text, 10, t.Bits())
	case place.CanUint():
		value, err = strconv.ParseUint(text, 10, t.Bits())
	case place.CanFloat():
		var f float64
		if f, err = strconv.ParseFloat(text, t.Bits()); math.IsNaN(f) {
			err = strconv.ErrSyntax
		}
		value = f
	default:
		value, err = strconv.ParseBool(text)
	}
	if err != nil {
		return fmt.Errorf("does not fit %s", typeName(place.Type()))
	}
	reflect.NewAt(place.Type(), place.Addr().UnsafePointer()).Elem().Set(reflect.ValueOf(value).Convert(place.Type()))
	return nil
}
