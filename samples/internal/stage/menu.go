package stage

import (
	"fmt"
	"image"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"

	"github.com/molt/molt/bridge"
)

type item struct {
	name, about string
	start       func() (sample, error)
}

type menu struct {
	pen
	items   []item
	playing sample // nil in the menu itself
}

func card(i int) image.Rectangle { return image.Rect(300, 150+88*i, width-300, 226+88*i) }

func cursor() image.Point { return image.Pt(ebiten.CursorPosition()) }

func (m *menu) Update() error {
	if inpututil.IsKeyJustPressed(ebiten.KeyEscape) {
		m.playing = nil
	}
	if m.playing != nil {
		return m.playing.Update()
	}
	for i, item := range m.items {
		clicked := inpututil.IsMouseButtonJustReleased(ebiten.MouseButtonLeft) && cursor().In(card(i))
		if clicked || inpututil.IsKeyJustPressed(ebiten.KeyDigit1+ebiten.Key(i)) {
			started, err := item.start()
			if err != nil {
				return err
			}
			m.playing = started
		}
	}
	return nil
}

func (m *menu) Draw(screen *ebiten.Image) {
	if m.playing != nil {
		m.playing.Draw(screen)
		return
	}
	screen.Fill(backdrop)
	m.write(screen, "molt", card(0).Min.X, 40, 4, bright)
	m.write(screen, "Click a sample or press its number. Escape comes back here, and F1 opens the inspector.", card(0).Min.X, 112, 1, dim)
	for i, item := range m.items {
		area, paper := card(i), panel
		if cursor().In(area) {
			paper = raised
		}
		fill(screen, area, paper)
		m.write(screen, fmt.Sprint(i+1), area.Min.X+22, area.Min.Y+12, 3, accents[i%len(accents)])
		m.write(screen, item.name, area.Min.X+70, area.Min.Y+8, 2, bright)
		m.write(screen, item.about, area.Min.X+70, area.Min.Y+46, 1, dim)
	}
}

func (m *menu) Layout(outsideWidth, outsideHeight int) (int, int) {
	if m.playing != nil {
		return m.playing.Layout(outsideWidth, outsideHeight)
	}
	return width, height
}

func (m *menu) inspected() *bridge.Bridge {
	if m.playing == nil {
		return nil
	}
	return m.playing.Inspected()
}

func (m *menu) view() ebiten.GeoM {
	if c, ok := m.playing.(*contest); ok {
		return c.view()
	}
	return ebiten.GeoM{}
}
