// Package stage shows the samples in a window.
package stage

import (
	"fmt"
	"image"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"

	distance "github.com/molt/molt/samples/distance/game"
	"github.com/molt/molt/samples/internal/play"
	pile "github.com/molt/molt/samples/pile/game"
)

// Open plays one game, or offers several in a menu with the other samples.
func Open(games []play.Game) error {
	ebiten.SetWindowTitle("molt samples")
	ebiten.SetWindowSize(width, height)
	ebiten.SetWindowResizingMode(ebiten.WindowResizingModeEnabled)
	art := newArt()
	if len(games) == 1 {
		return ebiten.RunGame(newContest(games[0], art))
	}
	m := &menu{art: art}
	for _, game := range games {
		m.items = append(m.items, item{game.Name, game.About, func() (ebiten.Game, error) { return newContest(game, art), nil }})
	}
	m.items = append(m.items,
		item{"distance", "A hybrid scene from a file: a system measures, and components change colour.", distance.New},
		item{"pile", "13,824 boxes, and a launcher that plays each shot out in a cloned world first.", func() (ebiten.Game, error) { return pile.New(), nil }})
	return ebiten.RunGame(m)
}

type item struct {
	name, about string
	start       func() (ebiten.Game, error)
}

type menu struct {
	art     *art
	items   []item
	playing ebiten.Game // nil in the menu itself
}

func card(i int) image.Rectangle { return image.Rect(300, 150+88*i, width-300, 226+88*i) }

func cursor() image.Point { return image.Pt(ebiten.CursorPosition()) }

func (m *menu) Update() (err error) {
	if inpututil.IsKeyJustPressed(ebiten.KeyEscape) {
		m.playing = nil
	}
	if m.playing != nil {
		return m.playing.Update()
	}
	for i, item := range m.items {
		clicked := inpututil.IsMouseButtonJustReleased(ebiten.MouseButtonLeft) && cursor().In(card(i))
		if clicked || inpututil.IsKeyJustPressed(ebiten.KeyDigit1+ebiten.Key(i)) {
			m.playing, err = item.start()
		}
	}
	return err
}

func (m *menu) Draw(screen *ebiten.Image) {
	if m.playing != nil {
		m.playing.Draw(screen)
		return
	}
	screen.Fill(backdrop)
	m.art.write(screen, "molt", card(0).Min.X, 40, 4, bright)
	m.art.write(screen, "Click a sample or press its number. Escape comes back here.", card(0).Min.X, 112, 1, dim)
	for i, item := range m.items {
		area, paper := card(i), panel
		if cursor().In(area) {
			paper = raised
		}
		m.art.fill(screen, area, paper)
		m.art.write(screen, fmt.Sprint(i+1), area.Min.X+22, area.Min.Y+12, 3, accents[i%len(accents)])
		m.art.write(screen, item.name, area.Min.X+70, area.Min.Y+8, 2, bright)
		m.art.write(screen, item.about, area.Min.X+70, area.Min.Y+46, 1, dim)
	}
}

func (m *menu) Layout(outsideWidth, outsideHeight int) (int, int) {
	if m.playing != nil {
		return m.playing.Layout(outsideWidth, outsideHeight)
	}
	return width, height
}
