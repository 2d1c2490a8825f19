"""Training, matches, recording and the coach. Opens no files and draws nothing."""
