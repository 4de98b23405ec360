// Package live runs a game that the harness has built, one frame at a time, in
// a scratch folder of its own.
package live

import (
	"bufio"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"sync/atomic"
	"time"

	"github.com/molt/molt/internal/verify/internal/harness"
	"github.com/molt/molt/internal/verify/internal/harness/probe/pin"
	"github.com/molt/molt/internal/verify/internal/harness/probe/wire"
)

// Config says how to run a game.
type Config struct {
	Mode        wire.Mode
	Assets      *Assets
	Profile     bool
	SkipObjects bool // see [wire.Config]
	Seed        uint64
	Backwards   bool          // see [wire.Config]
	OneThread   bool          // goroutines take turns on one thread, which makes most races repeat
	AtRoot      bool          // start in the module's folder, not in the package's
	Timeout     time.Duration // for a frame; set-up gets three times as long
}

// A Process is a running game. Between calls it stands still at the end of a frame.
type Process struct {
	// Frame is the last frame's report, and Output what the game printed in it.
	Frame  wire.Frame
	Output [2]Output
	// Played counts the frames. The set-up is frame 0.
	Played int
	// Ending is nil while the game can go on.
	Ending *Ending
	// Sightings holds those of every frame so far.
	Sightings []wire.Sighting

	game     *harness.Game
	config   Config
	sandbox  *sandbox
	cmd      *exec.Cmd
	pipes    []*os.File
	commands *gob.Encoder
	replies  *gob.Decoder
	hung     atomic.Bool
}

// Start starts a game. The caller must Await its set-up, and Close it.
func Start(ctx context.Context, game *harness.Game, config Config) (_ *Process, err error) {
	p := &Process{game: game, config: config}
	defer func() {
		if err != nil {
			err = errors.Join(err, p.Close())
		}
	}()
	if p.sandbox, err = newSandbox(game, config.Assets); err != nil {
		return nil, err
	}
	theirCommands, commands, err := p.pipe()
	if err != nil {
		return nil, err
	}
	replies, theirReplies, err := p.pipe()
	if err != nil {
		return nil, err
	}
	p.commands, p.replies = gob.NewEncoder(commands), gob.NewDecoder(bufio.NewReader(replies))

	cmd := p.sandbox.command(ctx, config.AtRoot)
	descriptors, err := inherit(cmd, theirCommands, theirReplies)
	if err != nil {
		return nil, err
	}
	cmd.Env = append(cmd.Env,
		wire.PipesVariable+"="+descriptors,
		fmt.Sprint(pin.SeedVariable, "=", config.Seed),
	)
	if config.OneThread {
		cmd.Env = append(cmd.Env, "GOMAXPROCS=1")
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	p.cmd = cmd
	// If the game has ended already, Await will tell how.
	_ = p.commands.Encode(wire.Config{
		Mode: config.Mode, Display: game.Display, Profile: config.Profile, SkipObjects: config.SkipObjects,
		Backwards: config.Backwards, OneThread: config.OneThread, Patience: config.Timeout / 2,
		Sandbox: p.sandbox.dir, Blocks: game.Blocks, Module: game.Module, Own: game.Own, NamedKeys: game.NamedKeys,
	})
	return p, errors.Join(theirCommands.Close(), theirReplies.Close())
}

func (p *Process) pipe() (r, w *os.File, err error) {
	if r, w, err = os.Pipe(); err == nil {
		p.pipes = append(p.pipes, r, w)
	}
	return r, w, err
}

// Step lets the game play a frame, which the caller must Await. Several games
// can so play at once.
func (p *Process) Step(step wire.Command) {
	p.Played++
	// If the game has ended, Await will tell how.
	_ = p.commands.Encode(step)
}

// Await waits for the end of the frame, or of the game.
func (p *Process) Await() (err error) {
	limit := p.config.Timeout
	switch {
	case p.Played == 0:
		limit *= 3
	case p.Played > 1 && p.config.Mode == wire.Record:
		// A window that is being dragged may play no frame for as long as the player likes.
		limit = math.MaxInt64
	}
	reply, lost := p.receive(limit)
	p.Frame = reply.Frame
	p.Sightings = append(p.Sightings, p.Frame.Sightings...)
	if lost != nil {
		// It has closed its pipe, most likely by ending.
		watchdog := newWatchdog(p.config.Timeout, p.kill)
		_ = p.cmd.Wait()
		watchdog.stop()
	}
	if p.Output, err = p.sandbox.readOutput(); err != nil {
		return err
	}
	switch complaints := p.Output[Stderr].Text; {
	case p.hung.Load():
		p.Ending = hang(limit, complaints, p.game.Module)
	case lost != nil:
		p.Ending = crash(p.cmd.ProcessState, complaints, p.game.Module)
	case p.Frame.Ended:
		p.Ending = exit(p.Frame.Status, complaints)
	}
	return nil
}

// Ask sends a command that does not let the game go on, or Stop.
func (p *Process) Ask(command wire.Command) (reply wire.Reply, err error) {
	if err = p.commands.Encode(command); err == nil {
		reply, err = p.receive(3 * p.config.Timeout)
	}
	if err != nil {
		output, _ := p.sandbox.readOutput()
		return reply, fmt.Errorf("lost the game while reading its frame %d: %w\n%s", p.Played, err, output[Stderr].Text)
	}
	return reply, nil
}

func (p *Process) receive(limit time.Duration) (reply wire.Reply, err error) {
	watchdog := newWatchdog(limit, func() {
		if p.hung.Swap(true) {
			p.kill()
		} else {
			askForStacks(p.cmd.Process)
		}
	})
	defer watchdog.stop()
	err = p.replies.Decode(&reply)
	return reply, err
}

func (p *Process) kill() { _ = p.cmd.Process.Kill() }

// Close ends the game, and removes its folder.
func (p *Process) Close() error {
	if p.cmd != nil && p.cmd.ProcessState == nil {
		p.kill()
		_ = p.cmd.Wait()
	}
	for _, pipe := range p.pipes {
		_ = pipe.Close()
	}
	if p.sandbox == nil {
		return nil
	}
	return p.sandbox.close()
}

// HasWindow reports whether the game runs on a display.
func (p *Process) HasWindow() bool { return p.game.Display }

// CanAnswer reports whether the game is still there to Ask.
func (p *Process) CanAnswer() bool { return p.Ending == nil || p.Ending.Way == Exits }
