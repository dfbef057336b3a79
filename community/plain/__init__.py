"""The parts of `CommunityEncoder`, which reads plain transcripts: words, speakers and times."""
