// Package all imports every package that molt port --batch may add to a game, so that loading it lists them all.
package all

import (
	_ "github.com/molt/molt/bridge/render/batchdebug"  // for ebitenutil's text
	_ "github.com/molt/molt/bridge/render/batchtext"   // for text/v2
	_ "github.com/molt/molt/bridge/render/batchtextv1" // for text
	_ "github.com/molt/molt/bridge/render/shapes"      // for vector
)
