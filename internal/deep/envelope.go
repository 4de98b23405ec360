package deep

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
)

// MaxBytes bounds the size of a save.
const MaxBytes = 1 << 30

const checksumSize = 4

var errTooLarge = fmt.Errorf("it is larger than the limit of %d GiB", MaxBytes>>30)

// Format is what surrounds a save's body: a magic text and a version before it, and a CRC-32 of it all after.
type Format struct {
	Magic   string
	Version uint32
	// Foreign is the fault of data that begins otherwise.
	Foreign string
}

// Save returns a save with the body that write gives. See [Encode].
func (f Format) Save(write func(*Encoder) error) ([]byte, error) {
	data, err := Encode(func(e *Encoder) error {
		e.Bytes = binary.LittleEndian.AppendUint32([]byte(f.Magic), f.Version)
		return write(e)
	})
	switch {
	case err != nil:
		return nil, err
	case len(data)+checksumSize > MaxBytes:
		return nil, fmt.Errorf("it: %w", errTooLarge)
	}
	return binary.LittleEndian.AppendUint32(data, crc32.ChecksumIEEE(data)), nil
}

// Open checks what surrounds a save's body, and returns the body and its version.
func (f Format) Open(data []byte) (body []byte, version uint32, err error) {
	start, end := len(f.Magic)+4, len(data)-checksumSize
	switch {
	case !bytes.HasPrefix(data, []byte(f.Magic)):
		return nil, 0, errors.New(f.Foreign)
	case len(data) > MaxBytes:
		return nil, 0, errTooLarge
	case end < start || crc32.ChecksumIEEE(data[:end]) != binary.LittleEndian.Uint32(data[end:]):
		return nil, 0, errors.New("it is truncated or corrupt: the checksum does not match")
	}
	if version = binary.LittleEndian.Uint32(data[len(f.Magic):]); version < 1 || version > f.Version {
		return nil, 0, fmt.Errorf("it has format version %d, and this molt reads up to version %d; upgrade molt", version, f.Version)
	}
	return data[start:end], version, nil
}
