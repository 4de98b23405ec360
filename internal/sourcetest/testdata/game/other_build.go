//go:build console

package main

var gamepad *Gamepad
