package typeface

import "io"

const blockSize, cachedBlocks = 2048, 512

// blockCache reads a file through at most 1 MB of its blocks. One ideograph takes dozens of
// tiny reads, mostly of subroutines that it shares with others.
type blockCache struct {
	file   io.ReaderAt
	blocks [cachedBlocks]struct {
		start int64
		data  []byte
	}
}

// ReadAt implements io.ReaderAt, except that it is not safe for concurrent use.
func (c *blockCache) ReadAt(p []byte, offset int64) (int, error) {
	within := int(offset % blockSize)
	if offset < 0 || within+len(p) > blockSize {
		return c.file.ReadAt(p, offset)
	}
	block, start := &c.blocks[offset/blockSize%cachedBlocks], offset-int64(within)
	if block.start != start || block.data == nil {
		if block.data == nil {
			block.data = make([]byte, blockSize)
		}
		n, _ := c.file.ReadAt(block.data[:blockSize], start) // A failure shows as a short block.
		block.start, block.data = start, block.data[:n]
	}
	if within+len(p) > len(block.data) {
		return c.file.ReadAt(p, offset)
	}
	return copy(p, block.data[within:]), nil
}
