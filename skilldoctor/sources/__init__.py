"""Where skills and facts about them come from: paths, archives, git, GitHub and OSV."""
