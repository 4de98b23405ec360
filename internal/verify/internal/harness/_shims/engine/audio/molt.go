package audio

import (
	"io"
	probe "moltprobe"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/hajimehoshi/ebiten/v2/internal/hook"
)

// A moltContext is a sound device that nobody hears. Before each Update it
// reads as much of each playing stream as the pinned clock has played, so a
// sound ends in the same frame in every run.
type moltContext struct {
	mu         sync.Mutex
	sampleRate int64
	start      time.Time
	samples    int64
	playing    []*moltPlayer
}

// From 2.10 on, the engine passes one more argument.
func newContext(sampleRate int, _ ...bool) (context, chan struct{}, error) {
	ready := make(chan struct{})
	close(ready)
	c := &moltContext{sampleRate: int64(sampleRate), start: time.Now()}
	moltDevice.Store(c)
	return c, ready, nil
}

var moltDevice atomic.Pointer[moltContext]

func init() {
	hook.AppendHookOnBeforeUpdate(func() error {
		if c := moltDevice.Load(); c != nil {
			c.play()
		}
		return nil
	})
}

func (c *moltContext) play() {
	c.mu.Lock()
	due := time.Since(c.start).Microseconds()*c.sampleRate/1e6 - c.samples
	c.samples += due
	playing := slices.Clone(c.playing)
	c.mu.Unlock()
	if len(playing) == 0 {
		return
	}
	buffer := make([]byte, due*channelCount*bitDepthInBytesFloat32)
	for _, p := range playing {
		filled := 0
		for filled < len(buffer) {
			n, err := p.source.Read(buffer[filled:])
			if err != nil {
				p.Pause()
			}
			if filled += n; n == 0 || err != nil {
				break
			}
		}
		probe.Sound(buffer[:filled], p.volume)
	}
}

func (c *moltContext) NewPlayer(r io.Reader) player { return &moltPlayer{c, r, 1} }
func (c *moltContext) Suspend() error               { return nil }
func (c *moltContext) Resume() error                { return nil }
func (c *moltContext) Err() error                   { return nil }

type moltPlayer struct {
	context *moltContext
	source  io.Reader
	volume  float64
}

func (p *moltPlayer) Play() {
	p.Pause()
	p.context.mu.Lock()
	defer p.context.mu.Unlock()
	p.context.playing = append(p.context.playing, p)
}

func (p *moltPlayer) Pause() {
	p.context.mu.Lock()
	defer p.context.mu.Unlock()
	p.context.playing = slices.DeleteFunc(p.context.playing, func(other *moltPlayer) bool { return other == p })
}

func (p *moltPlayer) IsPlaying() bool {
	p.context.mu.Lock()
	defer p.context.mu.Unlock()
	return slices.Contains(p.context.playing, p)
}

func (p *moltPlayer) Seek(offset int64, whence int) (int64, error) {
	return p.source.(io.Seeker).Seek(offset, whence)
}

func (p *moltPlayer) Close() error {
	p.Pause()
	return nil
}

func (p *moltPlayer) PauseAndStopReading()     { p.Pause() }
func (p *moltPlayer) Volume() float64          { return p.volume }
func (p *moltPlayer) SetVolume(volume float64) { p.volume = volume }
func (p *moltPlayer) BufferedSize() int        { return 0 }
func (p *moltPlayer) SetBufferSize(int)        {}
func (p *moltPlayer) Err() error               { return nil }
