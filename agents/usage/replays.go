package usage

import (
	"maps"
	"slices"

	"archipelago-terminal/agents"
	"archipelago-terminal/internal/store"
)

// lineage holds the ancestors that each Codex thread's log names.
type lineage map[string][]string

func (l lineage) learn(log agents.LogContext) {
	for _, ancestor := range log.Ancestors {
		if !slices.Contains(l[log.Thread], ancestor) {
			l[log.Thread] = append(l[log.Thread], ancestor)
		}
	}
}

// ancestorsOf follows the lineage to its roots. It ends even if damaged logs name each other.
func (l lineage) ancestorsOf(thread string) []string {
	ancestors := slices.Clone(l[thread])
	for i := 0; i < len(ancestors); i++ {
		for _, older := range l[ancestors[i]] {
			if older != thread && !slices.Contains(ancestors, older) {
				ancestors = append(ancestors, older)
			}
		}
	}
	return ancestors
}

// descendantsOf returns the threads whose ancestors include one of some threads.
func (l lineage) descendantsOf(threads map[string]bool) []string {
	var descendants []string
	for thread := range l {
		if slices.ContainsFunc(l.ancestorsOf(thread), func(ancestor string) bool { return threads[ancestor] }) {
			descendants = append(descendants, thread)
		}
	}
	return descendants
}

// A sieve keeps copied history out of one import.
//
// Codex repeats a thread's responses in the logs of its forks and subagents. A response that may be such
// a copy is left out if an ancestor has its mark. Otherwise it is counted, and noted as a suspect. Suspects
// are judged again whenever an ancestor's log is read, so the order in which logs arrive does not matter.
type sieve struct {
	im      *store.Import
	lineage lineage
	// marks are the stored ones of the threads involved, and those that this import adds.
	marks map[string][]int64
	sets  map[string]map[int64]bool // The same, for the threads that have been searched.
	// former holds the sizes of the responses that only version 1 of the database remembers, by conversation.
	former map[string]map[size]bool

	grown    map[string]bool // The threads that this import adds marks to.
	suspects []store.Suspect
}

type size struct{ input, cached, output int64 }

// countResponses stores the responses of some logs, each once.
func (x *Index) countResponses(im *store.Import, batch []*job) error {
	s := &sieve{im: im, lineage: x.lineage, sets: map[string]map[int64]bool{}, grown: map[string]bool{}}
	read := map[string]bool{}
	total := 0
	for _, j := range batch {
		total += len(j.found.Responses)
		if j.context.Thread != "" {
			read[j.context.Thread] = true
		}
	}
	descendants := x.lineage.descendantsOf(read)
	if err := s.load(slices.AppendSeq(slices.Clone(descendants), maps.Keys(read)), x.hasFormer); err != nil {
		return err
	}

	// A thread has more ancestors than its parent has, so this puts originals before their copies.
	depths := map[*job]int{}
	for _, j := range batch {
		depths[j] = len(x.lineage.ancestorsOf(j.context.Thread))
	}
	batch = slices.Clone(batch)
	slices.SortStableFunc(batch, func(a, b *job) int { return depths[a] - depths[b] })
	responses := make([]store.Response, 0, total)
	for _, j := range batch {
		responses = s.sift(responses, j)
	}

	// A suspect that goes may share its key with a response that comes, so it must go first.
	if err := s.judgeSuspects(descendants); err != nil {
		return err
	}
	if err := im.Add(responses); err != nil {
		return err
	}
	if err := im.PutSuspects(s.suspects); err != nil {
		return err
	}
	maps.DeleteFunc(s.marks, func(thread string, _ []int64) bool { return !s.grown[thread] })
	return im.PutMarks(s.marks)
}

// load reads what is known of some threads and of their ancestors.
func (s *sieve) load(threads []string, hasFormer bool) error {
	var ancestors []string
	for _, thread := range threads {
		ancestors = append(ancestors, s.lineage.ancestorsOf(thread)...)
	}
	var err error
	s.marks, err = s.im.Marks(slices.Concat(threads, ancestors))
	if err != nil {
		return err
	}
	unread := slices.DeleteFunc(ancestors, func(thread string) bool {
		return s.marks[thread] != nil || slices.Contains(threads, thread)
	})
	if !hasFormer || len(unread) == 0 {
		return nil
	}
	former, err := s.im.FormerResponses(unread)
	s.former = map[string]map[size]bool{}
	for _, r := range former {
		if s.former[r.Conversation] == nil {
			s.former[r.Conversation] = map[size]bool{}
		}
		s.former[r.Conversation][size{r.Input, r.Cached, r.Output}] = true
	}
	return err
}

func (s *sieve) setOf(thread string) map[int64]bool {
	set := s.sets[thread]
	if set == nil {
		set = make(map[int64]bool, len(s.marks[thread]))
		for _, mark := range s.marks[thread] {
			set[mark] = true
		}
		s.sets[thread] = set
	}
	return set
}

func (s *sieve) anyHas(threads []string, mark int64) bool {
	return slices.ContainsFunc(threads, func(thread string) bool { return s.setOf(thread)[mark] })
}

// allRead reports whether the log of each of some threads has been read.
func (s *sieve) allRead(threads []string) bool {
	return !slices.ContainsFunc(threads, func(thread string) bool { return s.marks[thread] == nil })
}

func (s *sieve) isCopy(r *agents.Response, ancestors []string) bool {
	formerlyCounted := func(thread string) bool { return s.former[thread][size{r.Input, r.CachedInput, r.Output}] }
	return r.MaybeCopied && (s.anyHas(ancestors, r.Mark) || slices.ContainsFunc(ancestors, formerlyCounted))
}

// sift appends those of a log's responses that are not known to be copies.
func (s *sieve) sift(kept []store.Response, j *job) []store.Response {
	thread := j.context.Thread
	if thread == "" {
		for i := range j.found.Responses {
			kept = append(kept, j.stored(i))
		}
		return kept
	}
	if s.marks[thread] == nil {
		s.marks[thread], s.grown[thread] = []int64{}, true
	}
	own, ancestors := s.setOf(thread), s.lineage.ancestorsOf(thread)
	for i := range j.found.Responses {
		r := &j.found.Responses[i]
		if own[r.Mark] || s.isCopy(r, ancestors) {
			continue
		}
		for _, mark := range []int64{r.Mark, r.TotalMark} {
			if !own[mark] {
				own[mark] = true
				s.marks[thread] = append(s.marks[thread], mark)
			}
		}
		s.grown[thread] = true
		response := j.stored(i)
		if r.MaybeCopied {
			s.suspects = append(s.suspects,
				store.Suspect{Thread: thread, Key: response.Key, Mark: r.Mark, Stamp: response.Time})
		}
		if !r.AncestorAt.IsZero() && !s.allRead(ancestors) {
			response.Time = r.AncestorAt.Unix()
		}
		kept = append(kept, response)
	}
	return kept
}

// judgeSuspects removes those of some threads' suspects that an ancestor's log now shows to be copies.
// One that no ancestor claims is the thread's own after all, and gets back the time on its line.
func (s *sieve) judgeSuspects(threads []string) error {
	suspects, err := s.im.Suspects(threads)
	if err != nil || len(suspects) == 0 {
		return err
	}
	copies, ownTimes := map[int64]bool{}, map[int64]int64{}
	for _, suspect := range suspects {
		ancestors := s.lineage.ancestorsOf(suspect.Thread)
		if s.anyHas(ancestors, suspect.Mark) {
			copies[suspect.Key] = true
			continue
		}
		s.suspects = append(s.suspects, suspect)
		if s.allRead(ancestors) {
			ownTimes[suspect.Key] = suspect.Stamp
		}
	}
	keys := slices.AppendSeq(slices.Collect(maps.Keys(copies)), maps.Keys(ownTimes))
	slices.Sort(keys)
	judged, err := s.im.Responses(slices.Compact(keys))
	if err != nil {
		return err
	}
	judged = slices.DeleteFunc(judged, func(r store.Response) bool {
		return !copies[r.Key] && r.Time == ownTimes[r.Key]
	})
	if err := s.im.Remove(judged); err != nil {
		return err
	}
	judged = slices.DeleteFunc(judged, func(r store.Response) bool { return copies[r.Key] })
	for i, r := range judged {
		judged[i].Time = ownTimes[r.Key]
	}
	if err := s.im.Add(judged); err != nil {
		return err
	}
	return s.im.DropSuspects(threads)
}

// removeFormer removes what version 1 of the database counted for the lines that were just read again.
func removeFormer(im *store.Import, batch []*job) error {
	readers := map[int64][]*job{}
	for _, j := range batch {
		for _, id := range j.found.FormerIDs {
			key := hash([]byte(id))
			readers[key] = append(readers[key], j)
		}
	}
	former, err := im.Responses(slices.Sorted(maps.Keys(readers)))
	if err != nil {
		return err
	}
	// A fork's line had the key of its original, which must stay if only the fork's log is left.
	return im.Remove(slices.DeleteFunc(former, func(r store.Response) bool {
		return !slices.ContainsFunc(readers[r.Key], func(j *job) bool {
			log := j.context
			return log.Ancestors == nil || log.Conversation == r.Conversation || log.Thread == r.Conversation
		})
	}))
}
