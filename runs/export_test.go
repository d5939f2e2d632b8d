package runs

// CacheFolders returns the confined caches of a repository, given the folder that holds all caches.
func CacheFolders(caches, workspace string) []string {
	folder := cacheFolder(caches, workspace)
	return []string{folder + "/" + agentsCache, folder + "/" + checksCache}
}
