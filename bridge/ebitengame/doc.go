// Package ebitengame runs a hybrid game in Ebitengine.
//
// [New] makes an ebiten.Game of a bridge. A game that has its own Update and
// Draw calls [Step] and [Draw] from them instead.
package ebitengame
