// Package sky is the part of the guide's game that never moves to the ECS: the
// player's basket, the weather, the art and the window.
package sky

import (
	"fmt"
	"log"
	"math"
	"math/rand/v2"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/ebitenutil"
)

// The size of the screen, and the rules of the shower.
const (
	Width         = 640
	Height        = 480
	Gravity       = 0.015
	StarsPerFrame = 3
)

const basketTop, basketReach = Height - 30, 44

// Basket is the player.
type Basket struct {
	X     float64
	Score int
}

// Steer moves the basket with the arrow keys.
func (b *Basket) Steer() {
	if ebiten.IsKeyPressed(ebiten.KeyLeft) {
		b.X = max(b.X-5, basketReach)
	}
	if ebiten.IsKeyPressed(ebiten.KeyRight) {
		b.X = min(b.X+5, Width-basketReach)
	}
}

// Holds reports whether a point is in the basket.
func (b Basket) Holds(x, y float64) bool {
	return math.Abs(x-b.X) < basketReach && y > basketTop && y < basketTop+12
}

// Wind returns the sideways push in a frame.
func Wind(tick int) float64 { return math.Sin(float64(tick)/50) / 150 }

// Roll returns a new star's place, drift, spin and worth. Those from a band
// that sweeps the sky are red, and cost points.
func Roll(tick int) (x, vx, spin float64, worth int) {
	x, worth = rand.Float64()*Width, 1
	if math.Abs(x/Width-0.5-math.Sin(float64(tick)/130)/2) < 0.2 {
		worth = -3
	}
	return x, (rand.Float64() - 0.5) / 3, (rand.Float64() - 0.5) / 6, worth
}

// Scene is what every form of the game has beside its stars and sparks.
type Scene struct {
	Basket Basket
	Tick   int
}

// NewScene returns the scene at the start of a game.
func NewScene() Scene { return Scene{Basket: Basket{X: Width / 2}} }

// Advance starts a frame.
func (s *Scene) Advance() {
	s.Tick++
	s.Basket.Steer()
}

// DrawBackdrop draws the sky, the basket and the score.
func (s *Scene) DrawBackdrop(screen *ebiten.Image) {
	screen.Fill(night)
	op := &ebiten.DrawImageOptions{}
	op.GeoM.Translate(s.Basket.X-basketReach, basketTop)
	screen.DrawImage(basketImage, op)
	ebitenutil.DebugPrintAt(screen, fmt.Sprintf("Score %d\nArrow keys: catch gold, dodge red", s.Basket.Score), 6, Height-36)
}

// Layout gives the game a fixed size.
func (*Scene) Layout(int, int) (int, int) { return Width, Height }

// Run plays a game in a window.
func Run(game ebiten.Game) {
	ebiten.SetWindowTitle("Starfall")
	if err := ebiten.RunGame(game); err != nil {
		log.Fatal(err)
	}
}
