"""What the notes say: people, facts with their dates, relationships and records of other notes."""
