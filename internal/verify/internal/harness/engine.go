package harness

import (
	"errors"
	"go/build"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/molt/molt/internal/verify/internal/patch"
)

const uiDir = "internal/ui"

// engineChanges makes room for the shims in _shims/engine.
var engineChanges = map[string][]patch.Change{
	".": patch.Displace(
		"RunGameWithOptions", "gameForUI.Layout", "gameForUI.UpdateInputState", "gameForUI.Update", "gameForUI.DrawOffscreen",
		"SetWindowSize", "WindowSize", "SetWindowClosingHandled", "IsFocused", "SetRunnableOnUnfocused",
		"MonitorType.DeviceScaleFactor", "MonitorType.Size", "ScreenSizeInFullscreen",
		"IsKeyPressed", "IsMouseButtonPressed", "CursorPosition", "Wheel", "AppendInputChars", "AppendTouchIDs",
	),
	"inpututil": patch.Displace(
		"IsKeyJustPressed", "IsKeyJustReleased", "KeyPressDuration",
		"IsMouseButtonJustPressed", "IsMouseButtonJustReleased", "MouseButtonPressDuration",
		"AppendPressedKeys", "AppendJustPressedKeys", "AppendJustReleasedKeys",
		"AppendJustConnectedGamepadIDs", "IsGamepadButtonJustPressed", "IsStandardGamepadButtonJustPressed",
		"AppendJustPressedTouchIDs", "AppendJustReleasedTouchIDs",
	),
	"internal/gamepad": patch.Displace("AppendGamepadIDs", "Get"),
	"internal/clock":   patch.Displace("UpdateFrame", "ActualFPS", "ActualTPS"),
	uiDir: append(
		patch.Displace("NewShader", "UserInterface.NewImage", "Image.Deallocate", "Image.Fill", "Image.WritePixels", "Image.ReadPixels", "Image.DrawTriangles"),
		patch.AddField("Image", "Molt moltImage"),
		patch.AddField("Shader", "molt moltShader"),
	),
}

// patchEngine puts the probe into the Ebitengine whose source is in dir.
func patchEngine(overlay patch.Overlay, dir string, display bool) error {
	for _, pkg := range slices.Sorted(maps.Keys(engineChanges)) {
		if _, missing := os.Stat(filepath.Join(dir, pkg)); missing != nil && pkg == "inpututil" {
			continue // a vendor folder holds only what the game imports
		}
		if err := overlay.Change(dir, pkg, engineChanges[pkg]...); err != nil {
			return err
		}
	}
	// This file opens the sound device.
	overlay[filepath.Join(dir, "audio", "context.go")] = nil
	keys := "_shims/keys29"
	if (patch.Overlay{}).Change(dir, uiDir, patch.Displace("InputState.setKeyPressed")...) != nil {
		keys = "_shims/keys28"
	}
	window := removeWindow
	if display {
		window = keepWindow
	}
	return errors.Join(window(overlay, dir), addSources(overlay, "_shims/engine", dir), addSources(overlay, keys, dir))
}

// keepWindow lets the real window wait on the machine's clock.
func keepWindow(overlay patch.Overlay, dir string) (err error) {
	for _, pkg := range []string{uiDir, "internal/graphicsdriver/directx", "internal/graphicsdriver/metal"} {
		if _, missing := os.Stat(filepath.Join(dir, pkg)); missing != nil {
			continue
		}
		err = errors.Join(err, overlay.Change(dir, pkg,
			patch.Redirect("time.Sleep", "time.RealSleep").Optional(),
			patch.Redirect("time.NewTimer", "time.RealNewTimer").Optional(),
		))
	}
	return err
}

// removeWindow keeps the files of the engine's user interface that every
// platform shares, and adds a platform that has no window.
func removeWindow(overlay patch.Overlay, dir string) error {
	files, err := patch.GoFiles(filepath.Join(dir, uiDir))
	if err != nil {
		return err
	}
	// The desktop's files are known only by the consoles that they leave out.
	const console = "playstation5"
	nowhere := build.Context{GOOS: "plan9", GOARCH: "amd64", BuildTags: []string{console}, ReleaseTags: build.Default.ReleaseTags}
	for _, file := range files {
		shared, err := nowhere.MatchFile(filepath.Split(file))
		if err != nil {
			return err
		}
		if !shared || strings.Contains(filepath.Base(file), console) {
			overlay[file] = nil
		}
	}
	// This file starts the window's threads.
	overlay[filepath.Join(dir, uiDir, "run.go")] = nil
	return errors.Join(
		overlay.Change(dir, uiDir, patch.Redirect("time.Sleep", "moltSkip").Optional()),
		addSources(overlay, "_shims/headless", dir),
	)
}
