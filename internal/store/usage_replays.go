package store

import "encoding/binary"

// Marks returns the marks of those of some threads that have been read.
func (im *Import) Marks(threads []string) (map[string][]int64, error) {
	marks := map[string][]int64{}
	if len(threads) == 0 {
		return marks, nil
	}
	var rows []struct {
		Thread string
		Marks  []byte
	}
	err := im.tx.Select(&rows,
		"SELECT thread, marks FROM marks WHERE thread IN (SELECT value FROM json_each(?))", jsonList(threads))
	for _, row := range rows {
		list := make([]int64, len(row.Marks)/8)
		for i := range list {
			list[i] = int64(binary.BigEndian.Uint64(row.Marks[8*i:]))
		}
		marks[row.Thread] = list
	}
	return marks, err
}

// PutMarks replaces the marks of some threads.
func (im *Import) PutMarks(marks map[string][]int64) error {
	var values []any
	for thread, list := range marks {
		packed := make([]byte, 0, 8*len(list))
		for _, mark := range list {
			packed = binary.BigEndian.AppendUint64(packed, uint64(mark))
		}
		values = append(values, thread, packed)
	}
	return im.insert("INSERT OR REPLACE INTO marks VALUES ", 2, values)
}

// Suspect is a stored response that may turn out to be a copy of one of its thread's ancestors'.
type Suspect struct {
	Thread    string
	Key, Mark int64
	Stamp     int64 // The time on its line, in Unix seconds.
}

// Suspects returns those of some threads.
func (im *Import) Suspects(threads []string) (suspects []Suspect, err error) {
	if len(threads) == 0 {
		return nil, nil
	}
	err = im.tx.Select(&suspects, `SELECT thread, key, mark, stamp FROM suspects
		WHERE thread IN (SELECT value FROM json_each(?))`, jsonList(threads))
	return suspects, err
}

// PutSuspects adds some.
func (im *Import) PutSuspects(suspects []Suspect) error {
	var values []any
	for _, s := range suspects {
		values = append(values, s.Thread, s.Key, s.Mark, s.Stamp)
	}
	return im.insert("INSERT OR IGNORE INTO suspects VALUES ", 4, values)
}

// DropSuspects forgets those of some threads.
func (im *Import) DropSuspects(threads []string) error {
	_, err := im.tx.Exec("DELETE FROM suspects WHERE thread IN (SELECT value FROM json_each(?))", jsonList(threads))
	return err
}
