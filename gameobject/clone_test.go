package gameobject_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/molt/molt/gameobject"
)

func TestCloneFindsCopiesPastADestroyedChild(t *testing.T) {
	type aim struct{ at [1]struct{ mover *Mover } }
	tree := gameobject.NewTree()
	ship, doomed, gun := tree.Add(gameobject.New("Ship")), gameobject.New("Doomed"), gameobject.New("Gun", &Mover{})
	require.NoError(t, doomed.SetParent(ship))
	require.NoError(t, gun.SetParent(ship))
	gameobject.Add(ship, &aim{}).at[0].mover = gameobject.Get[*Mover](gun)

	var clone *gameobject.Object
	tree.StepAround(0, func() {
		doomed.Destroy()
		clone = ship.Clone()
	})
	assert.Nil(t, clone.Find("Doomed"))
	assert.Same(t, gameobject.Get[*Mover](clone.Find("Gun")), gameobject.Get[*aim](clone).at[0].mover)
}
