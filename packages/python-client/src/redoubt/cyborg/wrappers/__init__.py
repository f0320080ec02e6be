"""CybORG's wrappers for blue. Entries subclass them, so their private names are kept too."""
